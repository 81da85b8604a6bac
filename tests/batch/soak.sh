#!/bin/bash
# Launches that crash, are killed and pass limits leave nothing behind. `make bench PART=soak` is the long version.
source "$(dirname "$0")/../lib.sh"
source "$HERE/soak.bash"

test_the_zygote_stays_flat() { soak 400 1200; }
run_tests "$@"
