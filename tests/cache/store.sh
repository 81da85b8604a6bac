#!/bin/bash
# The cache is never stale, repairs itself without a word, and is never needed.
source "$(dirname "$0")/common.sh"

make_editions

# start: an empty store, and library.jar.
start() {
    "$ROE" compile # so that no job is left to write there
    rm -rf "$STORE"
    pack library.jar "$WORK/edition1" "${1:-}" -0
}

# assert_edition NUMBER [JAR]
assert_edition() {
    under_both "assert_stdout 'edition $1'; assert_stderr ''" -cp "$PROBE:${2:-library.jar}" Probe library.Library
}

# trace_roevm ARGUMENT...: runs it, and lists in `calls` what it executes and opens.
trace_roevm() {
    run strace -f -o calls -e trace=execve,openat "$ROEVM" "$@"
}

store_listing() {
    stat -c '%n %i %z' "$STORE" "$STORE"/*
}

test_warm_launch_starts_no_job_and_opens_no_jar() {
    start 'Implementation-Version: 1\n'
    trace_roevm -cp "$PROBE:library.jar" Probe library.Library
    assert grep -q roe-cache-job calls
    local before=$(store_listing)
    trace_roevm -cp "$PROBE:library.jar" Probe library.Library
    assert_stdout "edition 1"
    assert_not grep -E 'roe-cache-job|library\.jar", O_RDONLY(.O_CLOEXEC)?\)' calls
    assert_edition 1
    assert_equal "$before" "$(store_listing)"
}

# The verifier would load Special, to see whether it is a General.
test_warm_launch_does_not_verify() {
    java_classes classes 'public class Main {
        static class General {}
        static class Special extends General {}
        static General never() { return new Special(); }
        public static void main(String[] args) { System.out.println("ran"); } }'
    pack app.jar classes 'Main-Class: Main\n'
    run "$ROEVM" -verbose:class -cp classes Main
    assert_stdout_contains 'Main$Special'
    under_both 'assert_stdout_contains ran; assert_not grep -F Special "$STDOUT"' -verbose:class -jar app.jar
}

# copy_slot FILE FIELD SLOT_BYTES FROM TO: within the table whose offset is that field of the odex's first entry.
copy_slot() {
    local header_bytes=72
    local table=$(od -An -tu4 -j $((header_bytes + 4 * $2)) -N4 "$1")
    dd if="$1" of="$1" bs=1 count="$3" skip=$((table + $3 * $4)) seek=$((table + $3 * $5)) conv=notrunc status=none
}

# The odex is changed behind the store's back, so that `a` has the offset of `b`, and `first` the index of `second`.
test_offsets_and_vtable_indexes_come_from_the_odex() {
    start
    java_classes classes 'public class Main { int a = 1, b = 2; int first() { return 10; } int second() { return 20; }
        public static void main(String[] args) { Main main = new Main(); System.out.println(main.a + main.first() + 0 * main.second()); } }'
    pack app.jar classes
    under_both 'assert_stdout 11' -cp app.jar Main
    local odex=$(echo "$STORE"/*.odex)
    touch -r "$odex" stored && chmod u+w "$odex"
    copy_slot "$odex" 3 4 1 0
    copy_slot "$odex" 4 2 3 1
    touch -r stored "$odex"
    under_both 'assert_stdout 22' -cp app.jar Main
}

test_jar_emptied_while_its_app_runs() {
    start
    java_classes classes 'public class Vandal { public Vandal() throws Exception { new java.io.FileOutputStream("library.jar").close(); } }'
    cp library.jar original.jar
    local launch=(-cp "$PROBE:classes:library.jar" Probe Vandal library.Library absent.Class)
    run "$ROEVM" "${launch[@]}"
    assert_status 0
    assert_stdout_contains "edition 1"
    cp original.jar library.jar
    run "$ROE" run --allow-write library.jar "${launch[@]}"
    assert_status 0
    assert_stdout_contains "edition 1"
}

test_jar_rewritten_in_place_within_a_second() {
    start
    pack other.jar "$WORK/edition2" '' -0
    cp library.jar first.jar
    assert_equal "$(stat -c %s library.jar)" "$(stat -c %s other.jar)"
    for _ in 1 2 3 4 5; do
        for edition in 1 2; do
            dd if="$( ((edition == 1)) && echo first || echo other).jar" of=library.jar conv=notrunc status=none
            touch -d 2020-01-01 library.jar
            assert_edition $edition
        done
    done
    assert_equal 2 "$(count_files .odex)"
}

test_contents_hash_alike_without_the_sha_instructions() {
    start
    run "$ROEVM" -cp "$PROBE:library.jar" Probe library.Library
    touch -d 2020-01-01 library.jar
    run env GLIBC_TUNABLES=glibc.cpu.hwcaps=-SSE4_1 "$ROEVM" -cp "$PROBE:library.jar" Probe library.Library
    assert_stdout "edition 1"
    assert_equal 2 "$(count_files .path)"
    assert_equal 1 "$(count_files .odex)"
}

test_jar_replaced_or_relinked() {
    start
    assert_edition 1
    pack other.jar "$WORK/edition2" '' -0
    touch -r library.jar other.jar && mv other.jar library.jar
    assert_edition 2
    pack third.jar "$WORK/edition3"
    ln -s library.jar link.jar
    assert_edition 2 link.jar
    ln -sf third.jar link.jar
    assert_edition 3 link.jar
}

test_touched_or_copied_jar_is_not_translated_again() {
    start
    assert_edition 1
    local before=$(stat -c %i "$STORE"/*.odex)
    touch library.jar
    assert_edition 1
    mkdir elsewhere && cp library.jar elsewhere && cd elsewhere || exit
    assert_edition 1
    assert_equal "$before" "$(stat -c %i "$STORE"/*.odex)"
    assert_prints "$PWD/library.jar" -cp "$PROBE:library.jar" Probe about:library.Library
}

test_linked_jar_changes_appears_and_goes() {
    mkdir nothing
    pack app.jar nothing 'Class-Path: first.jar second.jar\n'
    pack second.jar "$WORK/edition2"
    GRANTS=(--allow-read .)
    local launch=(-cp "$PROBE:app.jar" Probe library.Library)
    assert_prints "edition 2" "${launch[@]}"
    pack first.jar "$WORK/edition1"
    assert_prints "edition 1" "${launch[@]}"
    pack first.jar "$WORK/edition3"
    assert_prints "edition 3" "${launch[@]}"
    rm first.jar second.jar
    assert_prints ClassNotFoundException "${launch[@]}"
}

overwrite() { printf 'damage' | dd of="$1" bs=1 seek=$(($(stat -L -c %s "$1") / 2)) conv=notrunc status=none; }
cut_short() { truncate -s -1 "$1"; }
make_empty() { : >"$1"; }
delete() { rm "$1"; }
make_folder() { rm "$1" && mkdir "$1"; }
make_pipe() { rm "$1" && mkfifo "$1"; }
make_loop() { rm "$1" && ln -s "$1" "$1"; }

test_damaged_files_are_rebuilt_without_a_word() {
    local damage suffix file
    start 'Class-Path: absent.jar\n'
    assert_edition 1
    for damage in overwrite cut_short make_empty delete make_folder make_pipe make_loop; do
        for suffix in .odex .path .jar lock; do
            for file in "$STORE"/*"$suffix"; do chmod u+w "$file" && $damage "$file"; done
            [[ $suffix == lock ]] && touch library.jar
            assert_edition 1
            trace_roevm -cp "$PROBE:library.jar" Probe library.Library
            assert_not grep -E 'roe-cache-job|library\.jar", O_RDONLY(.O_CLOEXEC)?\)' calls
        done
    done
}

test_lost_folder_is_made_again() {
    start
    assert_edition 1
    rm -r "$STORE" && echo "a file" >"$STORE"
    assert_edition 1
    assert_equal 1 "$(count_files .odex)"
    rm -r "$ROE_HOME/cache"
    assert_edition 1
    assert_equal 1 "$(count_files .odex)"
}

# roe writes in no folder that others can write, so this works for root too.
test_unwritable_cache_is_done_without() {
    start 'Class-Path: /usr/share/java/junit4.jar\n'
    mkdir -p "$STORE" && chmod 777 "$STORE"
    assert_edition 1
    assert_prints junit4 -cp "$PROBE:library.jar" Probe about:org.junit.Test
    assert_equal "" "$(ls "$STORE")"
    ROE_HOME=/dev/null/home run "$ROEVM" -cp "$PROBE:library.jar" Probe library.Library
    assert_stdout "edition 1"
    assert_stderr ""
    rmdir "$STORE"
}

test_size_cap_removes_what_was_used_longest_ago() {
    start
    assert_edition 1
    for age in 1 2 3 4 5 6; do truncate -s 200M "$STORE/$age.odex" && touch -a -d "$age days ago" "$STORE/$age.odex"; done
    touch -a -d "1 year ago" "$STORE/lock"
    local lock=$(stat -c %i "$STORE/lock")
    run "$ROEVM" -cp "$PROBE:/usr/share/java/h2.jar:/usr/share/java/js.jar" Probe
    assert_equal "1.odex 2.odex 3.odex" "$(cd "$STORE" && echo ?.odex)"
    assert_equal "$lock" "$(stat -c %i "$STORE/lock")"
    assert_equal 2 "$(count_files .path)"
}

test_simultaneous_first_launches_share_one_job() {
    start
    local index launch=(-cp "$PROBE:library.jar:/usr/share/java/junit4.jar" Probe library.Library)
    for index in {1..12}; do
        timeout 60 "$ROEVM" "${launch[@]}" &>"cold.$index" &
        timeout 60 "$ROE" run "${launch[@]}" &>"forked.$index" &
    done
    wait
    assert_equal "24 edition 1" "$(cat cold.* forked.* | uniq -c | xargs)"
    "$ROE" compile # a job that nobody waits for may still be writing
    assert_equal "1 0 0" "$(count_files .odex) $(count_files .partial) $(count_files .fail)"
}

# Eight entries of 64 MiB each, in half a megabyte.
test_zip_bomb_is_not_unpacked() {
    start
    mkdir bomb && truncate -s 64M bomb/Bomb{1..8}.class
    (cd bomb && zip --quiet -1 ../library.jar ./*)
    local TIMEFORMAT='%U %S' seconds
    seconds=$({ time run "$ROEVM" -cp "$PROBE:library.jar" Probe library.Library; } 2>&1)
    assert awk '{ exit $1 + $2 > 1 }' <<<"$seconds"
    assert_edition 1
    assert_equal 1 "$(count_files .odex)"
}

test_endless_class_path_costs_the_zygote_little() {
    start "Class-Path: \n$(printf '  absent%d.jar\\n' {1..20000})"
    TIMEOUT=10 assert_edition 1
}

# The limit on file sizes ends the job with a signal as it writes the odex.
test_job_that_dies_is_not_tried_again_soon() {
    start
    local launch=(-cp "$PROBE:library.jar:/usr/share/java/junit4.jar" Probe library.Library)
    run prlimit --fsize=65536 "$ROEVM" "${launch[@]}"
    assert_stdout "edition 1"
    assert_stderr ""
    assert_equal "0 1" "$(count_files .odex) $(count_files .fail)"
    trace_roevm "${launch[@]}"
    assert_stdout "edition 1"
    assert_not grep roe-cache-job calls
    assert_edition 1
    assert_equal 1 "$(count_files .odex)" "another class path is cached"
}

# stop_job: stops the job that the zygote has started, once it has raised its OOM score, and sets `job` to its pid.
stop_job() {
    local zygote=$1
    job=$(pgrep --parent "$zygote" --full "roe-cache-job odex") && grep -qx 1000 "/proc/$job/oom_score_adj" &&
        kill -STOP "$job"
}

test_stuck_job_holds_up_only_its_own_launch() {
    start
    assert_edition 1
    local zygote=$("$ROE" zygote status | grep -oP '^zygote: pid \K[0-9]+') job
    timeout 60 "$ROE" run --cpu-limit 60s -cp "$PROBE:library.jar:/usr/share/java/h2.jar:/usr/share/java/js.jar" \
        Probe library.Library &>held &
    eventually stop_job "$zygote"
    trap "kill -KILL $job" EXIT
    pack other.jar "$WORK/edition2"
    TIMEOUT=20 assert_edition 2 other.jar
    assert_equal "" "$(<held)"
    kill -KILL "$job" && trap - EXIT
    wait
    assert_equal "edition 1" "$(<held)"
}

run_tests "$@"
