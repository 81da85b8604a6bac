#!/bin/bash
# --disk-limit.
source "$(dirname "$0")/common.bash"

test_the_temporary_folder_is_limited() {
    hog ok 0 --disk-limit 2m -- file=2
    assert_report ".peak_disk_bytes == 2 * $MIB"
    hog disk-limit 124 --disk-limit 2m -- file=1 file=2 native-exit=0
    hog disk-limit 124 --disk-limit 2m -- file=20 sleep=20000
}

test_a_grant_is_charged_for_its_growth() {
    mkdir -p granted/{a,b} && head -c 5000000 /dev/zero >granted/old && touch granted/a/{1..1500}
    hog ok 0 --disk-limit 2m --allow-write granted --allow-write granted/b -- in=granted/b file=2
    hog disk-limit 124 --disk-limit 2m --allow-write granted -- file=1 in=granted file=2
    hog disk-limit 124 --disk-limit 2m --allow-write granted/old --allow-exec -- 'shell=head -c 3000000 /dev/zero >>granted/old'
}

test_what_takes_no_room_is_free() {
    head -c 5000000 /dev/zero >large
    hog ok 0 --disk-limit 4m -- rewrite=20 sparse=1000 "link=$PWD"
    "$ROE" run --report "$REPORT" --disk-limit 1m --allow-write . "${HOG[@]}" print=2000 >output
    assert_verdict ok 0
}

test_a_deleted_file_counts_at_the_end_beside_parked_threads() {
    hog ok 0 -- threads=2 unlinked=1
    assert_report ".peak_disk_bytes >= $MIB"
}

test_deleted_files_count() {
    hog disk-limit 124 --disk-limit 2m -- unlinked=5
    hog disk-limit 124 --disk-limit 4m -- mapped=10 sleep=20000
}

test_empty_files_count() {
    hog disk-limit 124 --disk-limit 1m -- empty-files=1000
}

test_allocation_is_refused_or_counted() {
    hog ok 0 --disk-limit 2m -- fallocate=20
    assert_stdout refused
    hog disk-limit 124 --disk-limit 2m -- posix-fallocate=20
}

test_a_deep_folder_hides_nothing() {
    hog disk-limit 124 --disk-limit 2m -- "subfolder=$(printf 'a/%.0s' {1..80})" file=5
}

test_files_in_memory_count() {
    local folder
    folder=$(mktemp -d -p /dev/shm 2>/dev/null) || return 0
    trap "rm -r '$folder'" EXIT
    hog disk-limit 124 --disk-limit 2m --allow-write "$folder" -- "in=$folder" file=5
}

test_an_unconfined_app_is_limited() {
    [[ $(stat -f -c %T .) == tmpfs ]] && return # the kernel counts only writes that are bound for a disk
    hog ok 0 --allow-all --disk-limit 4m -- in=. file=1
    hog disk-limit 124 --allow-all --disk-limit 4m -- in=. file=10
}

run_tests "$@"
