#!/bin/bash
# roe bench: its ways, its figures and files, and what it leaves behind. Nothing here depends on how long a run takes.
source "$(dirname "$0")/../lib.sh"

java_class classes Subject <<'JAVA'
import java.nio.file.*;

public class Subject {
    static byte[] held;

    public static void main(String[] words) throws Exception {
        switch (words.length == 0 ? "" : words[0]) {
            case "hold" -> java.util.Arrays.fill(held = new byte[32 << 20], (byte) 1);
            case "read" -> Files.readAllBytes(Path.of(words[1]));
            case "peek" -> System.out.println(System.getenv("SECRET"));
            case "input" -> System.exit(System.in.read() + Integer.getInteger("extra"));
            case "complain" -> throw new Error(words[1]);
            case "count" -> {
                Path log = Files.writeString(Path.of("out/log"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                if (Files.size(log) == Long.parseLong(words[1])) System.exit(9);
            }
            case "hang" -> {
                Files.writeString(Path.of("out/started"), "");
                Thread.sleep(30_000);
            }
            case "spawn" -> new ProcessBuilder("sleep", "30").start();
            default -> {}
        }
    }
}
JAVA
JAR_FILE=$WORK/subject.jar
"$JAR" --create --file "$JAR_FILE" --main-class Subject -C classes .
QUICK=(--runs 2 --warm-up-runs 0 --pause 0)

bench() { run "$ROE" bench "${QUICK[@]}" "$@"; }
assert_json() { jq -e "$1" "${2:-$STDOUT}" >/dev/null || fail "not true of the JSON: $1"; }
assert_refused() {
    bench "${@:2}"
    assert_status 125
    assert_stderr_contains "$1"
}

# All that bench starts has its folder in the environment or on the command line, or is the child of one that has.
has_no_processes() { ! grep -qsF "$ROE_HOME/cache/" /proc/[0-9]*/{environ,cmdline}; }
assert_nothing_is_left() {
    assert has_no_processes
    assert test ! -e "$ROE_HOME"
}

test_every_way_has_figures_and_samples() {
    export ROE_HOME=$PWD/home
    bench --ways all --runs 7 --json all.json --csv all.csv --html all.html "$JAR_FILE"
    assert_status 0
    assert_stdout_contains "95% interval"
    assert_stderr_contains "p99 needs 100, and its interval 368"
    assert_json '[.ways[] | [.name, .sandboxed]] == [["zygote", true], ["no-pool", true], ["interpreted", true],
        ["no-sandbox", false], ["roevm", false], ["java", false]]' all.json
    assert_json 'all(.ways[]; ([.samples[] | select(.kind == "timed").wall_ms] | sort) as $times | ($times | length) == 7
        and .p50_ms == {value: $times[3], low: $times[0], high: $times[6]} and .p90_ms.value == null
        and .faults >= 0 and .private_bytes > 0 and (.name == "java" or any(.phases[]; .name == "main")))' all.json
    assert_json '.ways[1] | .early_faults == 0 and any(.phases[]; .name == "fork")' all.json
    assert_json '[.ways[] | .name as $way | .samples[] | select(.kind == "timed") | .way = $way] | sort_by(.start_ms)
        | map(.round) == (map(.round) | sort) and (group_by(.round) | map(map(.way)) | unique | length) > 1' all.json
    assert_equal "$(jq '[.ways[].samples[]] | length + 1' all.json)" "$(wc -l <all.csv)" "rows"
    assert_equal 5 "$(grep -o "class='waterfall'" all.html | wc -l)" "waterfalls"
    assert_not grep -qE "<script|src=|url\(|href='[^#]" all.html
    assert_nothing_is_left
}

test_memory_and_faults_are_the_apps_own() {
    bench --ways zygote,no-pool,roevm --json "$JAR_FILE" hold
    assert_status 0
    assert_json 'all(.ways[]; .private_bytes >= 32 * 1048576 and .private_bytes < 64 * 1048576)'
}

test_the_default_keeps_the_app_in_the_sandbox() {
    touch secret
    bench --json - "$JAR_FILE" read secret
    assert_status 1
    assert_json '(.ways | length) == 3 and all(.ways[]; .sandboxed and .failure and .p50_ms.value == null)'
    bench --ways zygote --allow-read secret "$JAR_FILE" read secret
    assert_status 0
}

test_grants_do_not_reach_the_users_own_folders() {
    export ROE_HOME=$PWD/home
    mkdir -p -m 700 home/cache home/run && touch home/cache/entry
    bench --ways zygote --allow-read . "$JAR_FILE" read home/cache/entry
    assert_status 1
    assert_refused "roe's own folder" --allow-write home/run "$JAR_FILE"
}

test_ways_that_differ_are_reported() {
    touch secret
    bench --ways zygote,roevm "$JAR_FILE" read secret
    assert_status 1
    assert_stderr_contains "zygote failed: in its first run, the exit status was 1, not 0"
    assert_stderr_contains AccessDeniedException
    assert grep -qE '^zygote +failed$' "$STDOUT"
    assert grep -qE '^roevm +2 +[0-9]' "$STDOUT"
    SECRET=1 bench --ways zygote,roevm "$JAR_FILE" peek
    assert_status 0
    assert_stderr_contains "output under zygote differs from that under roevm"
}

test_earlier_results_stay_if_every_way_fails() {
    echo kept >old.html
    bench --ways zygote --html old.html --json new.json absent.jar
    assert_status 1
    assert_equal kept "$(<old.html)"
    assert jq -e '.ways[0].failure' new.json
}

test_a_late_failure_ends_its_way() {
    mkdir out
    bench --ways zygote --warm-up-runs 2 --runs 9 --allow-write out --json "$JAR_FILE" count 6
    assert_status 1
    assert_stderr_contains "in timed run 3, the exit status was 9"
    assert_json '.ways[0] | .p50_ms.value == null and [.samples[].exit_code] == [0, 0, 0, 0, 0, 9]'
}

test_options_and_input_reach_every_way_in_each_form() {
    export ROE_HOME=$PWD/home
    printf A >input
    printf -- '-Dextra=1 --memory-limit 256m\r\n--input input --expect-status=66\r\n' >options
    "$ROE" install --name subject "$JAR_FILE" >/dev/null
    local form
    for form in "-cp $WORK/classes Subject" "$WORK/classes/Subject.class" subject; do
        bench --ways zygote,java+interpreted --runs 1 @options $form input
        assert_status 0
    done
    "$ROE" zygote stop
}

test_an_apps_own_zygote_is_measured() {
    export ROE_HOME=$PWD/home
    "$ROE" install --preload --name subject "$JAR_FILE" >/dev/null && "$ROE" zygote stop
    bench --json - subject hold
    assert_json '[.ways[].name] == ["zygote", "interpreted"] and .ways[0].private_bytes >= 32 * 1048576'
    assert_refused "always has a pool" --ways no-pool subject
}

test_preload_lists_are_ways() {
    echo '[replace]' >nothing.txt
    bench --ways zygote --preloaded-classes nothing.txt --json "$JAR_FILE"
    assert_status 0
    assert_json '.ways[1].name == "preloaded:nothing.txt" and .ways[1].runs == 2'
    echo no.such.Class >bad.txt
    assert_refused no.such.Class --ways preloaded --preloaded-classes bad.txt "$JAR_FILE"
}

test_names_stay_text() {
    local name=$'=<b>"é",\e[2J\xff.jar'
    cp "$JAR_FILE" "$name"
    bench --ways zygote --csv out.csv --html out.html --json out.json "$name"
    assert_status 0
    assert grep -qF "\"'=<b>\"\"é\"\",\\x1b[2J\\xff.jar\",\"zygote\",timed," out.csv
    assert grep -qF '<h1>Launch times of =&#60;b&#62;&#34;é&#34;,\x1b[2J\xff.jar</h1>' out.html
    assert_json '.app | startswith("=<b>\"")' out.json
    bench --ways zygote --html failed.html "$name" complain $'<i>\e[2J'
    assert_stderr_contains '<i>\x1b[2J'
    assert_not grep -qE $'\e|<i>|<b>"' out.html failed.html
    assert_not grep -q $'\e' out.csv out.json "$STDOUT" "$STDERR"
}

test_a_terminal_gets_a_progress_bar() {
    run script -qec "$(printf '%q ' "$ROE" bench --ways zygote --runs 20 "$JAR_FILE")" /dev/null
    assert_status 0
    assert grep -qE 'roe: \[[# ]+\] +[0-9]+% timing subject.jar' "$STDOUT"
}

test_wrong_use_is_refused_before_any_run() {
    mkdir out
    echo kept >old.json
    local app=(--allow-write out "$JAR_FILE" count 0)
    assert_refused "no way named \"fast\"" --ways fast "${app[@]}"
    assert_refused "combine only with" --ways java+no-pool "${app[@]}"
    assert_refused "needs --preloaded-classes" --ways preloaded "${app[@]}"
    assert_refused "--runs takes a whole number" --runs 0 "${app[@]}"
    assert_refused "--pause takes a time" --pause 10 "${app[@]}"
    assert_refused "for a single launch" --report r.json "${app[@]}"
    assert_refused "absent" --input absent "${app[@]}"
    assert_refused "absent/page.html" --json old.json --csv new.csv --html absent/page.html "${app[@]}"
    assert_refused "names twice" --json old.json --csv old.json "${app[@]}"
    assert_refused "names twice" --json="$JAR_FILE" "${app[@]}"
    assert_refused "only one of" --json --csv "${app[@]}"
    assert_refused "java cannot run DEX" --ways java app.dex
    assert_refused "no app"
    assert_equal kept "$(<old.json)"
    assert test ! -e new.csv -a ! -e out/log
}

test_the_users_zygote_is_left_alone() {
    run "$ROE" run "$JAR_FILE"
    local before=$("$ROE" zygote status | head -n 1 | cut -d, -f1,3)
    bench --ways zygote "$JAR_FILE"
    assert_status 0
    assert_equal "$before" "$("$ROE" zygote status | head -n 1 | cut -d, -f1,3)"
}

test_an_interruption_leaves_nothing() {
    export ROE_HOME=$PWD/home
    mkdir out
    local way
    for way in zygote java; do
        rm -f out/started
        env --default-signal=INT "$ROE" bench --ways $way,no-pool --allow-write out --html page.html "$JAR_FILE" hang &
        eventually test -e out/started
        kill -INT $!
        wait $!
        assert_equal 130 $? "exit status"
        assert test ! -e page.html
        assert_nothing_is_left
    done
}

test_unconfined_ways_are_ended_too() {
    export ROE_HOME=$PWD/home
    mkdir out
    bench --ways roevm --time-limit 200ms "$JAR_FILE" hang
    assert_stderr_contains "the exit status was 124"
    bench --ways roevm "$JAR_FILE" spawn
    assert_status 0
    assert_nothing_is_left
}

run_tests "$@"
