#!/bin/bash
# `roe preloaded-classes`, and zygotes that are started with a list.
source "$(dirname "$0")/../lib.sh"
CLASSES=$WORK/classes
compile_java "$CLASSES" "$HERE/fixtures/library_tour/LibraryTour.java"
"$JAR" --create --file tour.jar -C "$CLASSES" .
TOUR=(-cp "$WORK/tour.jar" LibraryTour)
PARTS=(network security logging time xml sql files threads)

# An installation with no training, which saves most of an image's time.
mkdir -p roe/bin roe/lib
cp -p "$ROE_BIN"/* roe/bin
cp -rp --sparse=always "$ROE_BIN/../lib/roe" roe/lib
rm -f roe/lib/roe/training.jar
ROE_BIN=$WORK/roe/bin ROE=$WORK/roe/bin/roe
chmod -R a+rX "$SCRATCH"

own_home() {
    export ROE_HOME=$PWD/home
    trap 'ROE_SOCKET= "$ROE" zygote stop' EXIT
}

start_with() {
    TIMEOUT=240 run "$ROE" zygote start --preloaded-classes "$1"
    assert_status 0
}

# section NAME LIST: its classes, without comments.
section() { sed -n "/^\[$1\]/,/^\$/p" "$2" | sed 's/ *#.*//' | grep -v '^\[\|^$'; }
has_class() { section "$1" "$2" | grep -xF -- "$3" >/dev/null; }

# trace CATEGORY:CLASS...: a trace with those events, the last of which starts first.
trace() {
    local event events=() time=$#
    for event in "$@"; do events+=("{\"ph\":\"X\",\"cat\":\"class-${event%:*}\",\"name\":\"${event#*:}\",\"ts\":$((time--))}"); done
    (IFS=, && echo "{\"traceEvents\":[${events[*]}]}")
}

# initializes CLASS PART: a run of the tour has to initialise the class itself.
initializes() {
    "$ROE" run --allow-net --trace probe.json "${TOUR[@]}" "$2" >/dev/null || fail "the tour failed"
    grep -qF "\"class-init\",\"name\":\"$1\"" probe.json
}

assert_tour_is_like_hotspots() {
    local settings
    for settings in "" settings; do
        LANG=C.UTF-8 TZ=America/Lima run "${HOTSPOT[@]}" "${TOUR[@]}" $settings "${PARTS[@]}"
        cp "$STDOUT" expected
        LANG=C.UTF-8 TZ=America/Lima run "$ROE" run --allow-net "${TOUR[@]}" $settings "${PARTS[@]}"
        assert_status 0
        assert_same_files expected "$STDOUT"
    done
    for _ in 1 2 3; do "$ROE" run --allow-net "${TOUR[@]}" random || fail "the tour failed"; done >draws
    assert_equal 45 "$(sort -u draws | wc -l)" "different random values"
}

test_list_from_traces_serves_a_zygote() {
    own_home
    run "$ROE" run --allow-net --trace tour.json "${TOUR[@]}" "${PARTS[@]}" random
    assert_status 0
    assert initializes javax.xml.parsers.DocumentBuilderFactory xml
    TIMEOUT=240 run "$ROE" preloaded-classes --output list tour.json
    assert_status 0
    assert_stderr_contains 'java.util.logging.LogManager is unsafe to initialise: it reads the property java.util.logging.manager'
    assert_stderr_contains 'not of the JDK: LibraryTour; `roe install --preload`'
    assert grep -q '^java.util.logging.LogManager  # unsafe to initialise: it reads the property' list
    assert has_class load list 'java.util.UUID$Holder'
    assert has_class initialize list javax.xml.parsers.DocumentBuilderFactory
    assert_not grep -q LibraryTour list

    start_with list
    assert_stderr_contains "building a boot image"
    assert_stdout_contains "preloaded classes: $PWD/list"
    assert_not initializes javax.xml.parsers.DocumentBuilderFactory xml
    assert_tour_is_like_hotspots
}

test_every_safe_class_of_the_jdk_can_be_preloaded() {
    own_home
    TIMEOUT=240 run "$ROE" preloaded-classes --output list <(echo '*')
    assert_status 0
    start_with list
    assert_tour_is_like_hotspots
    run "$ROE" install --name tour --preload "${TOUR[@]}"
    assert_status 0
}

test_list_from_hotspots_log_can_replace_the_built_in_one() {
    own_home
    "${HOTSPOT[@]}" -verbose:class "${TOUR[@]}" "${PARTS[@]}" random >tour.log
    echo '[replace]' >nothing
    TIMEOUT=240 run "$ROE" preloaded-classes --output list tour.log nothing
    assert_status 0
    assert has_class initialize list java.sql.JDBCType
    start_with list
    assert_tour_is_like_hotspots
}

test_nothing_can_be_preloaded() {
    own_home
    assert_not initializes java.math.BigInteger security
    start_with <(echo '[replace]')
    assert initializes java.math.BigInteger security
    assert_tour_is_like_hotspots
}

# A waiting child's rehearsal must make no class that the boot image lacks, or the app's image would clash with it.
test_app_images_serve_rehearsed_children_whatever_the_list() {
    own_home
    start_with <(echo '[replace]')
    for _ in {1..10}; do
        sleep 0.1
        run "$ROE" run -verbose:compiler "${TOUR[@]}" xml
        assert_not grep -q "classes have changed" "$STDERR"
        assert "$ROE" compile
    done
    assert grep -q '^\[app image\] speed-profile' <("$ROE" run -verbose:compiler "${TOUR[@]}" xml 2>&1)
}

test_min_runs_counts_loading_and_initialising_apart() {
    trace init:java.sql.Types init:java.sql.Date init:java.sql.Date init:java.sql.JDBCType init:java.sql.Time >1.json
    trace init:java.sql.Time load:java.sql.Types init:java.sql.JDBCType >2.json
    printf 'text[class,load] java.sql.Blob source: jrt:/java.sql\r\n' | tee 3.log >4.log
    run "$ROE" preloaded-classes --min-runs=2 1.json 2.json 3.log 4.log
    assert_status 0
    assert_equal "java.sql.Time java.sql.JDBCType java.sql.Blob" "$(section initialize "$STDOUT" | xargs)"
    assert_equal java.sql.Types "$(section load "$STDOUT" | xargs)"
}

test_an_apps_class_names_cannot_steer_the_terminal() {
    trace 'init:a\u001bc\r\nb' >run.json
    run "$ROE" preloaded-classes run.json
    assert_stderr_contains 'not of the JDK: a\x1bc\x0d b;'
}

test_only_a_list_is_replaced() {
    local file
    trace init:java.sql.Date >run.json
    echo '[0.01s][info][class,load] java.sql.Date source: jrt:/java.sql' >run.log
    "$JAR" --create --file app.jar run.log
    for file in run.json run.log app.jar; do
        cp "$file" before
        run "$ROE" preloaded-classes --output "$file" run.json
        assert_status 125
        assert_stderr_contains "--output replaces only a list of classes: $file"
        assert cmp before "$file"
    done
}

test_bad_records_and_options_are_refused() {
    refused() {
        run "$ROE" preloaded-classes --output kept "${@:2}"
        assert_status 125
        assert_stderr_contains "$1"
    }
    echo old >kept
    echo '{"traceEvents":[' >cut.json
    echo '{"verdict":"ok"}' >report.json
    printf 'java.sql.Date\n[loads]\n' >list
    refused "cut.json:2: the trace is damaged" cut.json
    refused "report.json is no trace" report.json
    refused "list:2: expected [initialize], [load] or [replace], not [loads]" list
    refused "is not text in UTF-8" "$CLASSES/LibraryTour.class"
    refused "absent: No such file" absent
    refused "--min-runs takes a number" --min-runs 0 list
    refused "more runs than the 1 given" --min-runs 2 list
    refused usage
    assert_equal old "$(<kept)"
}

test_every_unsafe_or_unknown_class_is_named() {
    own_home
    run "$ROE" zygote start
    local running=$(head -n 1 "$STDOUT") name reason
    cat >reasons <<'END'
java.lang.Math$RandomNumberGeneratorHolder it calls java/lang/System.nanoTime
java.util.UUID$Holder it initialises java.security.Security, which reads settings that differ between apps
java.lang.ProcessEnvironment it calls the native method java/lang/ProcessEnvironment.environ
java.nio.file.TempFileHelper it keeps the property java.io.tmpdir
java.util.logging.LogManager it reads the property java.util.logging.manager, which an app may set
java.net.NetworkInterface it loads a native library
java.rmi.server.LogStream its initialiser uses a standard stream
sun.net.NetProperties it looks at the file system
sun.management.VMManagementImpl it asks about the running VM
com.example.Main the JDK's modules have no such class
java.absent.* the JDK's modules have no such class
END
    { cut -d ' ' -f 1 reasons && echo 'java.sql.Date [reset] java.util.Random'; } >list
    TIMEOUT=240 run "$ROE" zygote start --preloaded-classes list
    assert_status 125
    while read -r name reason; do assert_stderr_contains "cannot preload $name: $reason"; done <reasons
    assert_stderr_contains "cannot preload java.util.Random: only the built-in list"
    assert_not grep -q java.sql.Date "$STDERR"
    run "$ROE" zygote status
    assert_stdout_contains "$running"

    TIMEOUT=240 run "$ROE" preloaded-classes --output list list
    assert_equal java.sql.Date "$(section initialize list)"
    start_with list
}

test_lists_that_mean_the_same_share_an_image() {
    own_home
    printf '%s\n' java.sql.JDBCType '[Ljava.sql.Blob;' '[B' >android
    printf '\xef\xbb\xbf# mine\r\n\r\n[load] java.sql.Blob\r\n[initialize]\r\n  java.sql.JDBCType # why' >'liste é'
    start_with android
    start_with 'liste é'
    assert_stderr ""
    assert_not initializes java.sql.JDBCType sql
}

test_running_zygote_is_replaced_and_its_apps_finish() {
    own_home
    java_class waiter Waiter <<'JAVA'
public class Waiter {
    public static void main(String[] words) throws Exception {
        System.out.println("waiting");
        System.out.println(System.in.read());
    }
}
JAVA
    mkfifo input
    timeout 240 "$ROE" run -cp waiter Waiter <input >output &
    local app=$!
    exec 3>input
    eventually grep -q waiting output
    start_with <(echo '[replace]') 3>&-
    echo >&3
    assert wait $app
    eventually grep -qx 10 output
}

test_each_list_has_its_own_app_images() {
    own_home
    images() { find home/cache/odex -name "*.$1" | wc -l; }
    compile_tour() { "$ROE" run "${TOUR[@]}" sql >"$1" && "$ROE" compile && "$ROE" run "${TOUR[@]}" sql >>"$1"; }
    assert compile_tour before
    assert_equal 1 "$(images image)"
    start_with <(echo '[replace] java.sql.JDBCType')
    assert compile_tour after
    assert_equal "2 1" "$(images image) $(images odex)"
    assert_same_files before after
    run "$ROE" run --trace run.json "${TOUR[@]}" sql
    assert grep -q '"LibraryTour".*from_image\|from_image.*"LibraryTour"' run.json
}

test_lost_image_is_built_again() {
    own_home
    start_with <(echo java.sql.JDBCType)
    rm home/cache/lists/*.image
    export LANG=POSIX # for a new template
    assert_not initializes java.sql.JDBCType sql
}

test_system_zygote_builds_one_image_for_all_users() {
    own_home
    local user=()
    ((EUID == 0)) && setpriv --reuid=61001 true 2>/dev/null && user=(setpriv --reuid=61001 --regid=62001 --clear-groups)
    chmod a+rx . && mkdir -m 777 traces && echo java.sql.JDBCType >list
    timeout 300 "$ROE_BIN/roe-zygote" --zygote --socket system/zygote --preloaded-classes list 2>log &
    trap "kill $!; wait" EXIT
    for _ in {1..24}; do (eventually test -S system/zygote) 2>/dev/null && break; done
    ROE_SOCKET=system/zygote run "${user[@]}" "$ROE" run --trace traces/run.json "${TOUR[@]}" sql
    assert_status 0
    assert_stderr ""
    assert grep -qF '"java.sql.DriverManager"' traces/run.json
    assert_not grep -qF '"java.sql.JDBCType"' traces/run.json
    assert_equal 1 "$(find home -path '*/lists/*.image' | wc -l)"
}

run_tests "$@"
