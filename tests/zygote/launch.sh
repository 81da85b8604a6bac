#!/bin/bash
# An app has its caller's arguments, directory, streams and signals, and the caller has its exit status.
source "$(dirname "$0")/common.bash"

test_arguments_arrive_as_given() {
    probe $'[, a b, two\nlines, é, --allow-all, @file]' -- arguments "" "a b" $'two\nlines' é --allow-all @file
}

test_a_long_command_line_arrives() {
    local word=$(printf '%0100000d' 7)
    probe "[$word, $word, $word]" -- arguments "$word" "$word" "$word"
}

test_argument_file_is_read_by_the_caller() {
    probe "a b" @<(printf '# note\r\n"-Dname=a b"\r\n') -- property name
}

test_directory_umask_limits_and_affinity_are_the_callers() {
    mkdir "dossier é" && cd "dossier é"
    probe "$PWD" -- property user.dir
    umask 027
    probe ok --allow-write . -- write new
    assert_equal 640 "$(stat -c %a new)"
    ulimit -S -t 1234
    probe $'1234\n0' --allow-exec -- exec 'ulimit -t'
    run taskset -c "$(taskset -cp $$ | sed 's/.*[^0-9]//')" "$ROE" run "${PROBE[@]}" processors
    assert_stdout 1
}

test_charsets_follow_the_callers_locale() {
    probe UTF-8 -- property sun.jnu.encoding
    LANG=C probe ANSI_X3.4-1968 -- property sun.jnu.encoding
    LC_ALL=xx_XX.UTF-8 probe ANSI_X3.4-1968 -- property sun.jnu.encoding
}

test_streams_carry_any_bytes() {
    head -c 300000 /dev/urandom >input
    run "$ROE" run "${PROBE[@]}" cat <input
    assert_same_files input "$STDOUT"
}

test_closed_streams_stay_unusable() {
    "$ROE" run --allow-write . "${PROBE[@]}" write new <&- >&- 2>&-
    assert_equal "0 written" "$? $(<new)"
    assert_equal denied "$("$ROE" run "${PROBE[@]}" cat <&- 2>/dev/null)"
}

test_exit_status_is_the_apps() {
    run "$ROE" run "${PROBE[@]}" exit 42
    assert_status 42
    run "$ROE" run -cp "$CLASSES" Missing
    assert_status 1
    start_waiting_app
    kill -KILL "$app"
    await_launcher
    assert_status 137
}

test_locks_are_free_when_the_launcher_exits() {
    touch file
    for _ in {1..20}; do "$ROE" run --allow-write file "${PROBE[@]}" lock file; done >output
    assert_equal true "$(sort -u output)"
}

test_a_program_written_through_a_mapping_can_be_run_at_once() {
    java_class classes Copy <<'END'
import static java.nio.file.StandardOpenOption.*;

import java.nio.channels.FileChannel;
import java.nio.file.Path;

public class Copy {
    public static void main(String[] arguments) throws Exception {
        byte[] bytes = System.in.readAllBytes();
        try (var channel = FileChannel.open(Path.of("program"), READ, WRITE)) {
            channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes.length).put(bytes);
        }
    }
}
END
    install /dev/null program
    for _ in {1..40}; do
        "$ROE" run --allow-write program -cp classes Copy </bin/true
        assert ./program
    done
}

test_a_lingering_socket_does_not_hold_up_the_exit() {
    java_class classes Linger <<'END'
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

public class Linger {
    public static void main(String[] arguments) throws Exception {
        var deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var channel = SocketChannel.open(deaf.getLocalSocketAddress());
        channel.setOption(StandardSocketOptions.SO_LINGER, 60).configureBlocking(false);
        while (channel.write(ByteBuffer.allocate(1 << 16)) > 0) continue;
    }
}
END
    run timeout 20 "$ROE" run --allow-all -cp classes Linger
    assert_status 0
}

test_signals_run_shutdown_hooks() {
    local signal
    for signal in INT TERM HUP; do
        rm -f output
        start_waiting_app
        kill -$signal "$launcher"
        await_launcher
        assert_status $((128 + $(kill -l $signal)))
        assert_equal hook "$(tail -n 1 output)"
    done
}

test_a_signal_that_the_caller_ignores_is_ignored() {
    env --ignore-signal=HUP "$ROE" run "${PROBE[@]}" wait >output &
    launcher=$!
    eventually test -s output
    kill -HUP "$launcher"
    sleep 0.2
    kill -TERM "$launcher"
    await_launcher
    assert_status 143
}

test_app_dies_with_its_launcher() {
    start_waiting_app
    kill -KILL "$launcher"
    eventually has_ended "$app"
}

test_wrong_use_is_named() {
    refused "unknown option --nope" run --nope "${PROBE[@]}"
    refused "no app or main class" run
    refused "--allow-read needs a value" run --allow-read
    refused "missing: No such file" run @missing
    refused "unknown command nope" nope
    run "$ROE" --help
    assert_status 0
    assert_stdout_contains --allow-write
}
run_tests "$@"
