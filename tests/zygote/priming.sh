#!/bin/bash
# Primed children: what they save, and that they serve only the app and the files that they were primed for.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/tests/zygote/processes.bash"

# make_jar JAR WORD: its Main prints the word, and whether filling 1 MiB of heap took a page fault for most pages.
make_jar() {
    java_class "classes-$2" Main <<EOF
import java.io.FileInputStream;
import java.io.IOException;

public class Main {
    static Object kept;

    static long faults() throws IOException {
        try (var stat = new FileInputStream("/proc/self/stat")) {
            String text = new String(stat.readAllBytes());
            return Long.parseLong(text.substring(text.lastIndexOf(')')).split(" ")[8]);
        }
    }

    public static void main(String[] arguments) throws IOException {
        long before = faults();
        for (int i = 0; i < 1024; i++) kept = new byte[1024];
        System.out.println("$2 " + (faults() - before > 128 ? "faulted" : "primed"));
    }
}
EOF
    "$JAR" --create --file "$1" -C "classes-$2" .
}

says() { [[ $("$ROE" run "${@:2}" Main) == $1 ]]; }
has_primed_child() { (($(primed_count) > 0)); }

test_a_repeated_app_finds_its_pages_there() {
    own_home
    make_jar app.jar one
    assert says "one faulted" -cp app.jar
    eventually says "one primed" -cp app.jar
    assert "$ROE" compile
    eventually says "one primed" -cp app.jar
}

test_a_repeated_app_finds_its_threads_stacks_there() {
    own_home
    java_class classes Main <<'END'
import java.io.FileInputStream;
import java.io.IOException;

public class Main {
    static final int THREADS = 12;

    static long faults() throws IOException {
        try (var stat = new FileInputStream("/proc/self/stat")) {
            String text = new String(stat.readAllBytes());
            return Long.parseLong(text.substring(text.lastIndexOf(')')).split(" ")[8]);
        }
    }

    public static void main(String[] arguments) throws IOException {
        var meeting = new java.util.concurrent.Phaser(THREADS + 1);
        long before = faults();
        for (int i = 0; i < THREADS; i++) new Thread(meeting::arriveAndAwaitAdvance).start();
        meeting.arriveAndAwaitAdvance();
        System.out.println(faults() - before < THREADS ? "primed" : "faulted");
    }
}
END
    "$JAR" --create --file app.jar -C classes .
    assert says faulted -cp app.jar
    eventually says primed -cp app.jar
}

test_another_app_or_a_changed_jar_gets_no_primed_child() {
    own_home
    make_jar app.jar one
    make_jar other.jar two
    eventually says "one primed" -cp app.jar
    assert says "two faulted" -cp other.jar
    make_jar app.jar three
    assert says "three faulted" -cp app.jar
}

children_sleep() { [[ $(ps -o state= --ppid "$(zygote_pids)" | sort -u) == S ]]; }

test_a_child_that_is_roused_for_a_refused_request_sleeps_again() {
    own_home
    make_jar app.jar one
    mkdir data
    echo '{"run": ["--allow-read", "data", "-cp", "app.jar", "Main"]}' >job.json
    for _ in {1..3}; do assert "$ROE" batch job.json; done
    eventually has_primed_child
    rmdir data
    run "$ROE" batch job.json
    assert_stdout_contains '"verdict": "error"'
    eventually children_sleep
    assert has_primed_child
}

test_a_measured_run_is_not_charged_for_the_pages_of_earlier_ones() {
    own_home
    make_jar app.jar one
    eventually says "one primed" -cp app.jar
    for _ in {1..5}; do assert says "one faulted" --memory-limit 64m -cp app.jar; done
}

# With an argument it reads 200 MB of the JDK's mapped files, for which a child needs 400 KiB of page tables.
test_a_measured_run_is_not_charged_for_priming_that_is_under_way() {
    own_home
    java_class classes Main -nowarn <<'EOF'
import java.nio.file.*;

public class Main {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) return;
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) field.get(null);
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            if (!line.endsWith("lib/modules") && !line.endsWith("boot.odex")) continue;
            String[] range = line.split("[- ]");
            long end = Long.parseLong(range[1], 16);
            for (long at = Long.parseLong(range[0], 16); at < end; at += 32768) unsafe.getByte(at);
        }
    }
}
EOF
    "$JAR" --create --file app.jar --main-class Main -C classes .
    local run=("$ROE" run -Xint --report) round
    assert "${run[@]}" alone.json app.jar
    for round in {1..4}; do assert "${run[@]}" reader.json app.jar read; done
    for round in {1..30}; do sleep "0.00$((round % 5 + 1))" && assert "${run[@]}" "after-$round.json" app.jar; done
    local most=$(jq -s 'map(.peak_memory_bytes) | max' after-*.json)
    assert test "$most" -lt $(($(jq .peak_memory_bytes alone.json) + 128 * 1024))
}

test_a_primed_child_serves_any_options() {
    own_home
    make_jar app.jar one
    for option in -Xint -Xshare:off -Dline.separator=$'\n' -Djava.locale.providers=COMPAT --check-heap -Xmx8m; do
        eventually says "one primed" -cp app.jar
        eventually has_primed_child
        assert says "one *" "$option" -cp app.jar
    done
}

test_a_dead_primed_child_is_replaced() {
    own_home
    make_jar app.jar one
    eventually says "one primed" -cp app.jar
    eventually has_primed_child
    local zygote=$(zygote_pids)
    kill -KILL $(<"/proc/$zygote/task/$zygote/children")
    assert says "one *" -cp app.jar
    eventually says "one primed" -cp app.jar
}

test_a_thread_that_reads_is_gone_before_the_caller_goes_on() {
    java_class classes Main <<'EOF'
public class Main {
    public static void main(String[] arguments) throws InterruptedException {
        Thread reader = new Thread(() -> new java.util.Scanner(System.in).hasNext());
        reader.setDaemon(true);
        reader.start();
        Thread.sleep(50);
    }
}
EOF
    mkfifo input && exec 5<>input
    for _ in {1..5}; do
        assert "$ROE" run -cp classes Main <&5
        echo line >&5
        assert read -r -t 5 <&5
    done
}

run_tests "$@"
