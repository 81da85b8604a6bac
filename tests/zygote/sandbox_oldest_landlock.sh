#!/bin/bash
# The sandbox with no more of Landlock than Debian 12's kernel has.
source "$(dirname "$0")/common.bash"
source "$HERE/sandbox_cases.bash"
"$ROE_BIN/roe-zygote" --detach --landlock-abi 2 || exit

test_a_kernel_without_enough_landlock_is_refused() {
    own_home
    "$ROE_BIN/roe-zygote" --detach --landlock-abi 1
    refused "the sandbox needs Landlock ABI 2" run "${PROBE[@]}" exit 0
    probe "[]" --allow-all -- arguments
}
run_tests "$@"
