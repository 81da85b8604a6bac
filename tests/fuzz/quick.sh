#!/bin/bash
# Each fuzzer replays its seeds, among them the inputs that once found a fault, and then makes a fixed number more.
source "$(dirname "$0")/../lib.sh"
source "$HERE/common.bash"

"$HERE/make-seeds" "$WORK/seeds" || exit

# fuzz TARGET RUNS EDGES: with fewer edges than that, the seeds no longer get past the parser's first checks.
# Mutations that come from traced comparisons depend on addresses, so they are off.
fuzz() {
    local seeds=("$WORK/seeds/$1"/*)
    TIMEOUT=600 run "$FUZZ_BIN/$1" "${FUZZ_OPTIONS[@]}" -seed=1 -runs="$2" -use_cmp=0 -use_memmem=0 \
        -artifact_prefix="$FUZZ_BIN/$1-" -seed_inputs="$(IFS=, && echo "${seeds[*]}")"
    ((status == 0)) || fail "$(grep -av '^#[0-9]' "$STDERR")"
    local edges=$(sed -nE 's/.*DONE +cov: ([0-9]+).*/\1/p' "$STDERR")
    assert test "$edges" -ge "$3"
}

test_batch() { fuzz batch 2000 400; }
test_class_file() { fuzz class_file 8000 4500; }
test_control() { fuzz control 2000 300; }
test_dex() { fuzz dex 40000 2000; }
test_manifest() { fuzz manifest 40000 200; }
test_profile() { fuzz profile 100000 250; }
test_rc() { fuzz rc 8000 450; }
test_record() { fuzz record 10000 200; }
test_request() { fuzz request 40000 700; }

run_tests "$@"
