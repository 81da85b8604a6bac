# The part `commands`: every command that no other part times, on a small and a large input, beside a peer if it has one.
# COMMANDS is a pattern that chooses among the groups below.

COMMAND_GROUPS=(help forms modules limits batch zygote install running tools init)
MANY=200 # apps, or services
LARGE_JAR=/usr/share/java/h2.jar
LARGE_APP=(org.h2.tools.RunScript -url jdbc:h2:mem:t -script orders.sql)
ROE_INIT=$ROE_BIN/roe-init

# take_turns ROUNDS TIMER_ARGUMENT...: fills TIMES with each command's median.
take_turns() {
    TIMES=($("$TIMER" 1 "${ROUNDS:-$1}" /dev/null "${@:2}")) || fail "cannot time ${*:2}"
}

# show_time COMMAND INPUT TURN [PEER PEER_TURN]
show_time() {
    awk -v command="$1" -v input="$2" -v time="${TIMES[$3]}" -v peer="${4-}" -v peer_time="${TIMES[${5-0}]}" 'BEGIN {
        printf "%-30s %-22s %9.2f", command, input, time / 1000
        if (peer) printf "   %-18s %9.2f %8.2f", peer, peer_time / 1000, time / peer_time
        print ""
    }'
}

# time_alone COMMAND INPUT WORD...
time_alone() {
    take_turns 5 --run "${@:3}"
    show_time "$1" "$2" 0
}

# time_form FORM INPUT ARGUMENT...: a way to name or start an app, once the cache has settled. It uses GRANTS.
time_form() {
    run "$ROE" run "${GRANTS[@]}" "${@:3}" && run "$ROE" compile
    take_turns 3 --run "$JAVA" "${@:3}" --run "$ROE" run "${GRANTS[@]}" "${@:3}" --run "$ROEVM" "${@:3}"
    show_time "roe run $1" "$2" 1 java 0
    show_time "roevm $1" "$2" 2 java 0
}

time_command_help() {
    take_turns 5 --run-unchecked "$JAVA" --help --run-unchecked "$ROE" --help --run-unchecked "$ROEVM" --help \
        --run-unchecked "$JAVA" --version --run-unchecked "$ROE" run --version --run-unchecked "$ROE" doctor
    show_time "roe --help" "" 1 "java --help" 0
    show_time "roevm --help" "" 2 "java --help" 0
    show_time "roe run --version" "" 4 "java --version" 3
    show_time "roe doctor" "" 5
}

time_command_forms() {
    GRANTS=(--allow-read orders.sql)
    mkdir large-folder && (cd large-folder && "$JAR" --extract --file "$LARGE_JAR")
    time_form "-cp FOLDER" hello -cp "$SCRATCH/app" Hello
    # A folder is cached from its second launch on.
    for _ in 1 2; do run "$ROE" run "${GRANTS[@]}" -cp large-folder "${LARGE_APP[@]}" && run "$ROE" compile; done
    time_form "-cp FOLDER" h2 -cp large-folder "${LARGE_APP[@]}"
    time_form "-Dline.separator" hello -Dline.separator=. -cp app.jar Hello
    time_form "-Dline.separator" h2 -Dline.separator=. -cp "$LARGE_JAR" "${LARGE_APP[@]}"

    "$ROE" dex --output small.dex app.jar && "$ROE" dex --output large.apk "$LARGE_JAR" || return
    take_turns 5 --run "$JAVA" -cp "$SCRATCH/app" Hello --run "$ROE" run "$SCRATCH/app/Hello.class" \
        --run "$ROE" run -cp small.dex Hello --run "$ROE" run --allow-all -cp app.jar Hello
    show_time "roe run X.class" hello 1 java 0
    show_time "roe run -cp X.dex" hello 2 java 0
    show_time "roe run --allow-all" hello 3 java 0
    run "$ROE" run "${GRANTS[@]}" -cp large.apk "${LARGE_APP[@]}"
    run "$ROE" run --allow-all -cp "$LARGE_JAR" "${LARGE_APP[@]}" && run "$ROE" compile
    take_turns 3 --run "$JAVA" -cp "$LARGE_JAR" "${LARGE_APP[@]}" \
        --run "$ROE" run "${GRANTS[@]}" -cp large.apk "${LARGE_APP[@]}" \
        --run "$ROE" run --allow-all -cp "$LARGE_JAR" "${LARGE_APP[@]}"
    show_time "roe run -cp X.apk" h2 1 java 0
    show_time "roe run --allow-all" h2 2 java 0
}

time_command_modules() {
    mkdir -p greeter/greeter && echo 'module greeter {}' >greeter/module-info.java
    { echo 'package greeter;' && cat "$HERE/workloads/Hello.java"; } >greeter/greeter/Hello.java
    compile_java greeter/classes greeter/module-info.java greeter/greeter/Hello.java
    "$JAR" --create --file greeter.jar -C greeter/classes .
    GRANTS=(--allow-read . --allow-write out)
    time_form -m hello -p greeter.jar -m greeter/greeter.Hello
    time_form -m h2 -p "$LARGE_JAR" --add-modules ALL-DEFAULT -m "com.h2database/${LARGE_APP[0]}" "${LARGE_APP[@]:1}"
    time_form -m javac -m jdk.compiler/com.sun.tools.javac.Main -proc:none -cp out -d out Report.java
    time_form --add-modules hello --add-modules java.sql -cp app.jar Hello
}

# time_limited INPUT ARGUMENT...
time_limited() {
    local all=(--cpu-limit 5s --time-limit 9s --memory-limit 256m --output-limit 1m --disk-limit 16m --thread-limit 32)
    run "$ROE" run "${@:2}" && run "$ROE" compile
    take_turns 21 --run "$ROE" run "${@:2}" --run "$ROE" run "${all[@]}" "${@:2}" \
        --run "$ROE" run "${all[@]}" --report report.json "${@:2}"
    show_time "roe run, six limits" "$1" 1 "plain roe run" 0
    show_time "roe run, six limits, --report" "$1" 2 "plain roe run" 0
}

time_command_limits() {
    time_limited hello -cp app.jar Hello
    time_limited h2 --allow-read orders.sql -cp "$LARGE_JAR" "${LARGE_APP[@]}"
}

time_command_batch() {
    local count
    for count in 1 $MANY; do
        yes '{"run": ["-cp", "app.jar", "Hello"]}' | head -n $count >jobs
        take_turns 3 --run-unchecked "$ROE" batch -j2 jobs
        show_time "roe batch -j2" "$count x hello" 0
    done
}

time_command_zygote() {
    "$ROE" zygote stop &>/dev/null
    take_turns 5 --run-unchecked "$ROE" zygote start --run-unchecked "$ROE" zygote status \
        --run-unchecked "$ROE" zygote stop
    show_time "roe zygote start" "" 0
    show_time "roe zygote status" "" 1
    show_time "roe zygote stop" "" 2
}

# time_installing INPUT JAR MAIN
time_installing() {
    take_turns 3 --run-unchecked "$ROE" install --name timed -cp "$2" "$3" --run-unchecked "$ROE" uninstall timed \
        --run-unchecked "$(type -P dd)" if="$2" of=copy.jar bs=1M conv=fsync status=none
    show_time "roe install" "$1" 0 "a synced copy" 2
    show_time "roe uninstall" "$1" 1
}

time_command_install() {
    local number
    time_installing hello app.jar Hello
    time_installing h2 "$LARGE_JAR" "${LARGE_APP[0]}"
    "$ROE" install --name copy1 -cp app.jar Hello >/dev/null || return
    time_alone "roe list" "1 app" "$ROE" list
    for ((number = 2; number <= MANY; number++)); do cp -a "$ROE_HOME/apps/copy"{1,$number}; done
    time_alone "roe list" "$MANY apps" "$ROE" list
    time_installing "hello, among $MANY" app.jar Hello
}

# start_holders COUNT ARRAY_COUNT: starts apps that hold that many arrays of 100 bytes, and waits until they all do.
start_holders() {
    : >holding
    yes '{"run": ["-cp", "holder", "Holder", "'"$2"'"], "stdout": "/dev/stdout"}' | head -n "$1" |
        "$ROE" batch -j "$1" >>holding &
    eventually eval "((\$(wc -l <holding) == $1))"
}

# A command that cannot be repeated is timed once.
time_killing() {
    TIMES=($("$TIMER" 0 1 /dev/null --run "$ROE" kill Holder)) && wait
    show_time "roe kill" "$1" 0
}

# time_inspecting INPUT ARRAY_COUNT
time_inspecting() {
    local pid hotspot remove=(--run-unchecked "$(type -P rm)" -f heap.hprof)
    "$JAVA" -cp holder Holder "$2" >hotspot-holding &
    hotspot=$!
    start_holders 1 "$2"
    eventually test -s hotspot-holding
    pid=$("$ROE" ps --json | jq --slurp 'flatten | .[0].pid')
    take_turns 3 --run-unchecked "$ROE" meminfo "$pid" --run-unchecked "$JDK/bin/jcmd" $hotspot GC.heap_info \
        --run-unchecked "$ROE" heapdump "$pid" heap.hprof "${remove[@]}" \
        --run-unchecked "$JDK/bin/jcmd" $hotspot GC.heap_dump "$PWD/heap.hprof" "${remove[@]}"
    kill $hotspot
    show_time "roe meminfo PID" "$1" 0 "jcmd GC.heap_info" 1
    show_time "roe heapdump" "$1" 2 "jcmd GC.heap_dump" 4
    time_killing "$1"
}

time_command_running() {
    local count
    java_class holder Holder <<<'public class Holder {
        static byte[][] held;
        public static void main(String[] arguments) throws Exception {
            held = new byte[Integer.parseInt(arguments[0])][100];
            System.out.println("holding");
            Thread.sleep(30_000); } }'
    time_inspecting "an empty heap" 0
    time_inspecting "60 MB of heap" 500000
    for count in 1 $MANY; do
        start_holders $count 0
        take_turns 3 --run-unchecked "$(type -P ps)" -e --run-unchecked "$ROE" ps --run-unchecked "$ROE" meminfo
        show_time "roe ps" "$count running" 1 "ps -e" 0
        show_time "roe meminfo" "$count running" 2 "ps -e" 0
        time_killing "$count running"
    done
}

# time_tools INPUT JAR
time_tools() {
    "$ROE" dex --output tool.dex "$2" || return
    take_turns 3 --run-unchecked "$ROE" dump tool.dex --run-unchecked "$ROE" dump --verify tool.dex \
        --run-unchecked "$(type -P dexdump)" -d tool.dex
    show_time "roe dump" "$1" 0 "dexdump -d" 2
    show_time "roe dump --verify" "$1" 1
    cp "$2" "compiled-$1.jar"
    local filter
    for filter in verify speed; do
        TIMES=($("$TIMER" 0 1 /dev/null --run "$ROE" compile --filter $filter -cp "compiled-$1.jar")) || return
        show_time "roe compile --filter $filter" "$1" 0
    done
    time_alone "roe compile, with no work" "$1" "$ROE" compile -cp "compiled-$1.jar"
}

time_command_tools() {
    time_tools hello app.jar
    time_tools h2 "$LARGE_JAR"
}

time_command_init() {
    local count init
    for count in 1 $MANY; do
        seq -f "service idle%g $(type -P sleep) 30" $count >services.rc
        "$ROE_INIT" services.rc &>init-log &
        init=$!
        eventually eval '[[ $("$ROE_INIT" getprop sys.boot_completed 2>&1) == 1 ]]'
        take_turns 5 --run-unchecked "$ROE_INIT" --check services.rc --run-unchecked "$ROE_INIT" list \
            --run-unchecked "$ROE_INIT" restart idle1 --run-unchecked "$ROE_INIT" setprop persist.timed 1
        kill $init && wait $init
        show_time "roe-init --check" "$count x service" 0
        show_time "roe-init list" "$count x service" 1
        show_time "roe-init restart" "$count x service" 2
        show_time "roe-init setprop persist.*" "$count x service" 3
    done
}

time_commands() {
    local group failed=0
    printf '\n%-30s %-22s %9s   %-18s %9s %8s\n' Command Input "median ms" Peer "median ms" ratio
    for group in "${COMMAND_GROUPS[@]}"; do
        [[ ! $group =~ ${COMMANDS:-.} ]] || ("time_command_$group") || failed=1
    done
    return $failed
}
