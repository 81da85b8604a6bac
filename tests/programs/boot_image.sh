#!/bin/bash
# The boot image changes nothing but speed: options are honoured, bad boot files are rebuilt, and the builder refuses
# to keep what belongs to one process.
source "$(dirname "$0")/../lib.sh"

compile_java classes "$HERE/fixtures/Surroundings.java"
APP=(-cp "$WORK/classes" Surroundings)
GRANTS=(--allow-read "$WORK" --allow-env LD_LIBRARY_PATH)

# assert_boot repaired|anew OPTION...: the app sees what it does on HotSpot, and its VM came about in that way.
assert_boot() {
    touch here
    assert_like_hotspot "${@:2}" "${APP[@]}"
    run "$ROE" run "${GRANTS[@]}" -verbose:class "${@:2}" "${APP[@]}"
    assert_equal "$1" "$(grep -qa ' java.lang.Object ' "$STDOUT" && echo anew || echo repaired)" "with ${*:2}"
}

test_common_options_are_repaired() {
    assert_boot repaired
    assert_boot repaired -Dplain=value -Dempty -Daccented=é -ea
    assert_boot repaired -Dfile.encoding=ISO-8859-1 -Duser.timezone=Asia/Tokyo -Duser.home=/home/x -Duser.name=x
    assert_boot repaired -Duser.language=tr -Duser.country=TR -Duser.language.format=de -Dsun.stdout.encoding=UTF-16
    assert_boot repaired -Djava.library.path=/a:/b -Djdk.serialFilter=maxdepth=3 -XX:MaxDirectMemorySize=1m
    assert_boot repaired --add-opens java.base/java.lang=ALL-UNNAMED --add-opens java.base/java.util=ALL-UNNAMED -esa \
        --add-exports java.base/jdk.internal.misc=ALL-UNNAMED --add-modules ALL-DEFAULT
}

test_options_that_restate_a_default_are_repaired() {
    assert_boot repaired -Djava.security.manager=allow -Duser.dir="$(pwd -P)" -Dsun.jnu.encoding=UTF-8 -Dos.name=Linux \
        -Dline.separator=$'\n'
    assert_boot anew -Djava.security.manager=disallow
}

test_very_many_properties_are_all_set_and_the_last_wins() {
    java_class classes Count <<<'class Count { public static void main(String[] args) {
        long count = System.getProperties().stringPropertyNames().stream().filter(n -> n.startsWith("many.")).count();
        System.out.println(count + " " + System.getProperty("many.7"));
    } }'
    { seq --format=-Dmany.%g=first 80000 && echo -Dmany.7=last; } >options
    run "$ROEVM" @options -cp classes Count
    assert_stdout "80000 last"
}

test_consumed_options_boot_anew() {
    assert_boot anew '-Dline.separator=|'
    assert_boot anew -Djava.lang.Integer.IntegerCache.high=2000
    assert_boot anew -Djava.locale.providers=COMPAT -Duser.language=de
    assert_boot anew -Duser.dir="$WORK"
    assert_boot anew -Dsun.jnu.encoding=ISO-8859-1 -Dos.name=Other
    assert_boot anew --limit-modules java.base,jdk.localedata
}

test_environment_is_followed() {
    mkdir é && cd é
    TZ=America/New_York LD_LIBRARY_PATH=/some/where assert_boot repaired
    LANG=C assert_boot repaired
    LANG=C assert_boot repaired -Dfile.encoding=UTF-8
}

test_a_terminal_gets_the_platform_charset() {
    local options=(-Dfile.encoding=ISO-8859-1 "${APP[@]}") words
    run script -qec "${JAVA@Q} ${options[*]@Q}" /dev/null
    cp "$STDOUT" expected
    assert_stdout_contains sun.stdout.encoding=UTF-8
    for words in "${ROEVM@Q}" "${ROE@Q} run ${GRANTS[*]@Q}"; do
        run script -qec "$words ${options[*]@Q}" /dev/null
        assert_same_files expected "$STDOUT"
    done
}

test_appending_output_is_known() {
    java_class . Position <<'END'
public class Position {
    public static void main(String[] arguments) throws Exception {
        System.out.println(new java.io.FileOutputStream(java.io.FileDescriptor.out).getChannel().position());
    }
}
END
    echo first >output
    "$ROE" run -cp . Position >>output
    assert_equal $'first\n6' "$(<output)"
}

test_late_settings_still_count() {
    java_class . Late <<'END'
public class Late {
    public static void main(String[] arguments) {
        System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
        int[] comparisons = {0};
        java.util.Arrays.sort(new Integer[] {9, 8, 7, 6, 5, 4, 3, 2, 1}, (a, b) -> a - b + 0 * comparisons[0]++);
        System.out.println(comparisons[0]);
    }
}
END
    assert_like_hotspot -cp . Late
}

copy_installation() {
    mkdir bin lib
    cp -p "$ROE_BIN"/* bin
    cp -rp --sparse=always "$ROE_BIN/../lib/roe" lib
    rm -f lib/roe/training.jar # which saves most of a rebuild's time
    export ROE_HOME=$PWD/home
}

test_common_pool_follows_the_launch() {
    java_class classes Common <<'END'
import java.util.concurrent.ForkJoinPool;

public class Common {
    public static void main(String[] sizes) throws Exception {
        for (String size : sizes) System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", size);
        System.out.println(ForkJoinPool.getCommonPoolParallelism() + " " + ForkJoinPool.commonPool().getParallelism());
        System.out.println(ForkJoinPool.commonPool().submit(() -> 42).get());
        new ForkJoinPool(1).execute(() -> {
            System.out.println(Thread.currentThread().getName());
            System.exit(0);
        });
        Thread.currentThread().join();
    }
}
END
    assert_like_hotspot -cp classes Common
    assert_like_hotspot -cp classes Common 77
    assert_like_hotspot -Djava.util.concurrent.ForkJoinPool.common.parallelism=78 -cp classes Common
    assert_like_hotspot -XX:ActiveProcessorCount=80 -cp classes Common
    assert_stdout_contains "79 79"
}

test_library_gets_its_random_numbers_where_java_would() {
    java_class classes Names <<'END'
import java.io.File;
import java.nio.file.*;
import java.security.*;
import java.util.*;

public class Names {
    public static class Ones extends SecureRandomSpi {
        protected void engineNextBytes(byte[] bytes) { Arrays.fill(bytes, (byte) 1); }
        protected byte[] engineGenerateSeed(int count) { return new byte[count]; }
        protected void engineSetSeed(byte[] seed) {}
    }

    public static class Fixed extends Provider {
        public Fixed() {
            super("Fixed", "1", "");
            put("SecureRandom.Ones", Ones.class.getName());
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("inserted")) Security.insertProviderAt(new Fixed(), 1);
        if (arguments[0].equals("configured")) Security.setProperty("security.provider.1", Fixed.class.getName());
        Path first = Files.createTempFile("a", "");
        Files.delete(first);
        File second = File.createTempFile("bcd", "");
        second.delete();
        if (arguments[0].equals("late")) Security.setProperty("security.provider.1", Fixed.class.getName());
        System.out.println(UUID.randomUUID() + "\n" + first.getFileName() + "\n" + second.getName());
        System.out.println(new SecureRandom().getProvider().getName());
    }
}
END
    assert_like_hotspot -cp classes Names inserted
    assert_like_hotspot -cp classes Names configured
    assert_stdout_contains 01010101-0101-4101-8101-010101010101
    for when in usual usual late; do "$ROE" run -cp classes Names $when; done >names
    assert_equal 3 "$(grep -cx SUN names)"
    assert_equal 10 "$(sort -u names | wc -l)"
}

test_damaged_boot_files_are_rebuilt_once() {
    copy_installation
    printf damage | dd of=lib/roe/boot.image bs=1 seek=100000 conv=notrunc status=none
    TIMEOUT=240 run bin/roevm "${APP[@]}"
    assert_status 0
    assert_stderr_contains "boot.image is damaged; rebuilding the boot files in $ROE_HOME/cache/boot/"
    cp -p "$ROE_BIN/../lib/roe/boot.image" lib/roe
    local spoil
    for spoil in "dd if=/dev/zero of=lib/roe/boot.odex bs=4096 seek=1 count=500 conv=notrunc" \
        "truncate -s 8192 lib/roe/boot.image" "rm lib/roe/boot.odex"; do
        $spoil 2>/dev/null
        run bin/roevm "${APP[@]}"
        assert_status 0
        assert_stderr ""
    done
}

test_another_jdk_gets_its_own_boot_files() {
    mkdir -p jdk/lib
    ln -s "$JDK"/{conf,release} jdk
    ln -s "$JDK"/lib/* jdk/lib
    export ROE_HOME=$PWD/home JAVA_HOME=$PWD/jdk
    trap '"$ROE" zygote stop' EXIT
    TIMEOUT=240 run "$ROE" run "${GRANTS[@]}" "${APP[@]}"
    assert_stdout_contains "java.home=$JAVA_HOME"
    assert_stderr_contains "another JDK or another build of roe; rebuilding the boot files in $ROE_HOME/cache/boot/"
    run "$ROEVM" "${APP[@]}"
    assert_stdout_contains "java.home=$JAVA_HOME"
    assert_stderr ""
}

test_boot_files_are_built_under_any_path() {
    mkdir 'dépôt (1)' && cd 'dépôt (1)' || exit
    copy_installation
    run lib/roe/roe-build-image "$JDK" lib/roe/boot.odex lib/roe/boot.image
    assert_status 0
    LANG=C run bin/roevm "${APP[@]}"
    assert_status 0
    assert_stderr ""
}

test_make_names_a_missing_jdk() {
    run make --dry-run -C "$HERE/../.." JDK="$PWD/absent"
    assert_status 2
    assert_stderr_contains "there is no JDK 17 at $PWD/absent: install openjdk-17-jdk-headless"
}

test_builder_refuses_per_process_state() {
    copy_installation
    cat >>lib/roe/preloaded-classes <<'END'
[initialize]
java.lang.Math$RandomNumberGeneratorHolder java.lang.ProcessEnvironment java.util.UUID$Holder
java.util.concurrent.Exchanger java.util.concurrent.CompletableFuture
java.nio.file.TempFileHelper sun.nio.ch.FileDispatcherImpl sun.net.NetProperties
END
    run lib/roe/roe-build-image "$JDK" lib/roe/boot.odex refused.image
    assert_status 125
    assert_stderr_contains 'java.lang.Math$RandomNumberGeneratorHolder calls java/lang/System.nanoTime'
    assert_stderr_contains 'java.lang.ProcessEnvironment calls the native method java/lang/ProcessEnvironment.environ'
    assert_stderr_contains 'sun.net.NetProperties reads the file'
    assert_stderr_contains 'java.util.UUID$Holder calls java/security/Security.getProperty'
    assert_stderr_contains 'java.util.concurrent.Exchanger calls java/lang/Runtime.availableProcessors'
    assert_stderr_contains 'CompletableFuture calls java/util/concurrent/ForkJoinPool.getCommonPoolParallelism'
    assert_stderr_contains 'java.nio.file.TempFileHelper keeps the property java.io.tmpdir'
    assert_stderr_contains 'sun.nio.ch.FileDispatcherImpl keeps a file open'
    assert_not test -e refused.image
}

run_tests "$@"
