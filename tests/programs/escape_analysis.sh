#!/usr/bin/env bash
# That escape analysis removes allocations. tests/vm/RemovedAllocationsComeBack shows that it does no harm.
source "$(dirname "$0")/../lib.sh"
compile_java classes "$HERE/fixtures/ShortLived.java"

# allocations METHOD [OPTION...]: how many are in the method's last compilation, or "none compiled".
allocations() {
    run "$ROEVM" --compile-all --dump-ir=escape,flatten "--dump-method=ShortLived.$1" "${@:2}" -cp "$WORK/classes" ShortLived
    awk '/ after (escape|flatten)$/ { count = 0; seen = 1 } / = (new|new-array|box) / { count++ }
         END { print seen ? count : "none compiled" }' "$STDERR"
}

test_short_lived_objects_vanish() {
    for method in records boxes nested arguments lambda; do
        [[ $(allocations $method --skip-pass=escape) == [1-9]* ]] || fail "$method has nothing to remove"
        [[ $(allocations $method) == 0 ]] || fail "$method still allocates"
    done
}

run_tests "$@"
