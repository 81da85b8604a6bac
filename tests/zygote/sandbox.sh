#!/bin/bash
# The sandbox, for the user who runs the tests, with all that this kernel's Landlock has, or no more than LANDLOCK_ABI.
source "$(dirname "$0")/common.bash"
source "$HERE/sandbox_cases.bash"
start_zygote() { "$ROE_BIN/roe-zygote" --detach --landlock-abi "${LANDLOCK_ABI:-0}"; }
start_zygote || exit
run_tests "$@"
