#!/bin/bash
# The sandbox for an ordinary user, when root runs the tests. That user gets copies, since it may not reach ours.
source "$(dirname "$0")/common.bash"
if ((EUID != 0)); then
    echo "0 passed, 0 failed"
    exit
fi
copy=$SCRATCH/copy
copy_installation "$copy/build"
mkdir "$copy/tests" "$copy/tmp"
cp -r "$HERE" "$HERE"/../{lib,environment}.sh "$copy/tests"
chown -R 65534:65534 "$copy"
chmod 711 "$SCRATCH"
cd "$copy" && ROE_BIN=$copy/build/bin TMPDIR=$copy/tmp "${AS_NOBODY[@]}" tests/zygote/sandbox.sh "$@"
