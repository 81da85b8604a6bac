#!/bin/bash
# `make install`, `make uninstall` and `make deb`, into the test's own folder.
source "$(dirname "$0")/../lib.sh"

java_class classes Echo <<'JAVA'
import java.nio.file.*;

class Echo {
    public static void main(String[] words) throws Exception {
        if (words.length > 0) Files.writeString(Path.of(System.getProperty("user.home"), "note"), words[0]);
        System.out.println("started");
        System.in.transferTo(System.out);
    }
}
JAVA
ECHO=(-cp "$WORK/classes" Echo)

# Other tests are using the build, so nothing may be built now.
make_goal() {
    run make --no-print-directory --directory="$ROOT" --assume-old=all DESTDIR= BOOT_FILES=1 "$@"
}

# install_in PREFIX: the test's zygote is then that installation's.
install_in() {
    make_goal install PREFIX="$1"
    assert_status 0
    ROE=$1/bin/roe
    trap '"$ROE" zygote stop' EXIT
}

# files_that_name_the_checkout PREFIX: its path alone could be as common as /src, so this looks for the build's folder,
# and for debugging information.
files_that_name_the_checkout() {
    grep -rlF -e "$ROOT/build" -e "$(realpath "$ROOT/build")" -e .debug_line "$1"/{bin,lib}
}

test_an_installation_works_in_any_folder_and_uninstalls_to_nothing() {
    local prefix="$PWD/Zoë's \"100%\" #1 & [co]"
    mkdir -p "$prefix/bin" "$prefix/share/man/man1"
    touch "$prefix/share/man/man1/other.1"
    local before=$(find "$prefix" | sort)
    umask 077
    install_in "$prefix"
    assert_equal "" "$(find "$prefix/lib" "$prefix"/bin/* ! -perm -o=r)" "closed to other users"
    assert cmp "$prefix/lib/roe/boot.image" "$ROE_BIN/../lib/roe/boot.image"
    run "$ROE" run "${ECHO[@]}"
    assert_stdout started
    assert_stderr ""
    run "$prefix/bin/roevm" "${ECHO[@]}"
    assert_stderr ""
    run "$ROE" help run
    assert_stdout_contains --allow-read
    assert grep -qF "ExecStart=\"$PWD/Zoë's \\\"100%%\\\" #1 & [co]/bin/roe-zygote\" " \
        "$prefix/lib/systemd/system/roe-zygote.service"
    "$ROE" zygote stop
    make_goal uninstall PREFIX="$prefix"
    assert_status 0
    assert_equal "$before" "$(find "$prefix" | sort)"
}

test_c_programs_use_the_installation_that_they_were_built_with() {
    local prefix="$PWD/déjà vu" host
    install_in "$prefix"
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    assert_equal "$("$ROE" --version)" "roe $(pkg-config --modversion roe)"
    cat >host.c <<'C'
#include <roe.h>
#include <stdio.h>
int main(int count, char **words) {
    RoeError error;
    RoeClient *client = roe_open(NULL, &error);
    RoeLaunch launch = {.arguments = (const char **)words + (count > 0)};
    RoeJob *job = client ? roe_launch(client, &launch, &error) : NULL;
    return job ? roe_wait(job, ROE_FOREVER)->exit_code : puts(error.message);
}
C
    assert eval "gcc host.c $(pkg-config --cflags --libs roe) -o shared"
    assert gcc host.c -I"$prefix/include" "$prefix/lib/libroe.a" -o static
    for host in shared static; do
        "$ROE" zygote stop
        run "./$host" "${ECHO[@]}"
        assert_status 0
        assert "$ROE" zygote status # each installation has a zygote of its own
    done
}

# Whoever made that folder anew would choose what the installation runs.
test_no_installed_program_knows_the_checkout() {
    make_goal install DESTDIR="$PWD/stage" PREFIX=/opt/roe BOOT_FILES=0
    assert_status 0
    assert_equal "" "$(files_that_name_the_checkout stage/opt/roe)"
    mkdir -p lone/lib/roe
    cp stage/opt/roe/lib/roe/roe-apps lone/lib/roe
    run env PATH=/nowhere lone/lib/roe/roe-apps list
    assert_stderr_contains "cannot find roe"
}

test_reinstalling_spares_a_running_app_and_drops_old_files() {
    install_in "$PWD/prefix"
    touch prefix/lib/roe/outdated
    echo lib/roe/outdated >>prefix/lib/roe/installed-files
    mkfifo input
    timeout 120 "$ROE" run "${ECHO[@]}" <input >output &
    local app=$! writer
    exec {writer}>input
    eventually grep -q started output
    install_in "$PWD/prefix"
    assert test ! -e prefix/lib/roe/outdated
    run "$ROE" run "${ECHO[@]}" {writer}>&-
    assert_stdout started
    assert_stderr ""
    echo survived >&$writer
    exec {writer}>&-
    assert wait $app
    assert_equal $'started\nsurvived' "$(<output)"
    "$ROE" zygote stop
    make_goal uninstall PREFIX="$PWD/prefix"
    assert_equal "" "$(ls -A prefix)"
}

test_apps_and_data_in_the_same_prefix_outlast_uninstalling() {
    unset ROE_HOME "${!XDG_@}"
    export HOME=$PWD XDG_RUNTIME_DIR=$SCRATCH
    make_goal install PREFIX='~/.local'
    ROE=$PWD/.local/bin/roe
    trap '"$ROE" zygote stop' EXIT
    assert "$ROE" install --name keeper "${ECHO[@]}"
    assert "$ROE" run keeper precious
    "$ROE" zygote stop
    make_goal uninstall PREFIX='~/.local'
    assert test ! -e .local/bin
    assert_equal precious "$(<.local/share/roe/keeper/data/note)"
    install_in "$PWD/.local"
    run "$ROE" run keeper
    assert_stdout started
}

test_destdir_is_named_in_no_file() {
    make_goal install DESTDIR="$PWD/staging area" PREFIX=/opt/roe/ BOOT_FILES=0
    assert_status 0
    assert_equal "" "$(grep -rlF "staging area" "staging area")"
    assert grep -qx prefix=/opt/roe "staging area/opt/roe/lib/pkgconfig/roe.pc"
    assert test ! -e "staging area/opt/roe/lib/roe/boot.odex"
    make_goal uninstall DESTDIR="$PWD/staging area" PREFIX=/opt/roe
    assert_equal "" "$(ls -A "staging area/opt/roe")"
}

test_wrong_destinations_are_refused() {
    make_goal install DESTDIR="$PWD/" PREFIX=relative
    assert_stderr_contains "must be an absolute path"
    make_goal install PREFIX="$PWD/a:b"
    assert_stderr_contains "cannot hold a colon"
    make_goal uninstall PREFIX="$PWD"
    assert_stderr_contains "has put nothing in"
    assert_equal "" "$(ls -A)"
    touch file
    make_goal install PREFIX="$PWD/file/below"
    assert_stderr_contains "cannot write to"
}

test_the_package_has_all_but_the_boot_files_and_can_make_those() {
    if ! dpkg-query --search "$(realpath "$JDK")/lib/modules" &>/dev/null; then
        make_goal deb DEB_FOLDER="$PWD"
        assert_stderr_contains "Debian's JDK"
        return
    fi
    DPKG_DEB_COMPRESSOR_TYPE=none make_goal deb DEB_FOLDER="$PWD"
    assert_status 0
    assert_stderr ""
    local depends=$(dpkg-deb --field roe_*.deb Depends) name
    for name in libc6 libseccomp2 libjansson4 openjdk-17-jre-headless; do assert grep -qw $name <<<"$depends"; done
    assert_equal "" "$(dpkg-deb --contents roe_*.deb | grep -v ' root/root ')"
    dpkg-deb --raw-extract roe_*.deb tree
    assert grep -qx "interest-noawait $(realpath "$JDK")/lib/modules" tree/DEBIAN/triggers
    for name in bin/{roe,roevm,roe-zygote,roe-init} include/roe.h lib/{libroe.a,libroe.so,pkgconfig/roe.pc,roe/libjvm.so} \
        lib/systemd/system/roe-zygote.{service,socket} share/man/{man1/roe-run.1,man8/roe-init.8}.gz \
        share/{bash-completion/completions/roevm,zsh/vendor-completions/_roe,doc/roe/copyright}; do
        assert test -e "tree/usr/$name"
    done
    assert_equal "" "$(find tree -name 'boot.*')"
    assert_equal "" "$(files_that_name_the_checkout tree/usr)"

    rm -f tree/usr/lib/roe/training.jar # compiling the boot code would take most of the time
    TIMEOUT=300 run tree/usr/lib/roe/roe-update-boot-files
    assert_stdout_contains "made the boot image"
    run tree/usr/lib/roe/roe-update-boot-files
    assert_stdout_contains "already fits"
    ROE=$PWD/tree/usr/bin/roe
    trap '"$ROE" zygote stop' EXIT
    run "$ROE" run "${ECHO[@]}"
    assert_stdout started
    assert_stderr ""
}

run_tests "$@"
