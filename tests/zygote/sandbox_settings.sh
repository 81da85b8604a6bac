#!/bin/bash
# sandbox.sh with the Landlock of Debian 12 and of Ubuntu 24.04, and for an ordinary user when root runs the tests.
source "$(dirname "$0")/common.bash"
words=("$@") passed=0 failed=0

# run_setting NAME COMMAND...
run_setting() {
    "${@:2}" "${words[@]}" >log 2>&1
    sed "\$d; s/^FAIL .*/& ($1)/" log
    if [[ $(tail -n 1 log) =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
        ((passed += BASH_REMATCH[1], failed += BASH_REMATCH[2]))
    else
        echo "FAIL $1: $(tail -n 1 log)"
        ((++failed))
    fi
}

for abi in 2 4; do run_setting "ABI $abi" env LANDLOCK_ABI=$abi "$HERE/sandbox.sh"; done

# That user gets copies, since it may not reach ours.
if ((EUID == 0)); then
    copy=$SCRATCH/copy
    copy_installation "$copy/build"
    mkdir -p "$copy/tests" "$copy/tmp" "$copy/build/test-cache"
    cp -r "$HERE" "$HERE"/../{lib,environment}.sh "$copy/tests"
    cp -r "$TEST_CACHE/fixtures" "$copy/build/test-cache"
    chown -R 65534:65534 "$copy"
    chmod 711 "$SCRATCH"
    for abi in 2 4 ""; do
        run_setting "ordinary user${abi:+, ABI $abi}" env -C "$copy" LANDLOCK_ABI=$abi ROE_BIN="$copy/build/bin" \
            TMPDIR="$copy/tmp" "${AS_NOBODY[@]}" tests/zygote/sandbox.sh
    done
fi
finish $passed $failed
