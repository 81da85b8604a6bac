# The part `dex`: `roe dex` beside dx's figures, and how it and `roe dump --verify` scale.

# Debian has no dx. These are dx 1.16's percentages of instructions and bytes, and its seconds on the machine of
# docs/performance.md.
DX_FIGURES=("guava 71 38 6.1" "commons-lang3 67 52 2.6" "rhino 70 49 5.7" "junit4 74 39 1.6")

measure_library() {
    local jar=/usr/share/java/$1.jar ratios times
    ratios=$("$ROE" dex --stats --output out.dex "$jar" | awk '/^(instructions|bytes)/ { printf "%s ", $4 + 0 }') &&
        times=$("$TIMER" 1 "${ROUNDS:-9}" /dev/null --run "$ROE" dex --output out.dex "$jar" \
            --run "$ROE" dex --output out.jar "$jar") || return
    awk "$VERDICT"'{
        printf "%-14s %7.1f%% %3d%% %7.1f%% %3d%% %8.0f %8.0f %6.0f%s\n", $1, $5, $2, $6, $3, $7 / 1000, $8 / 1000, $4 * 1000,
            verdict("no more, 3 points more, a twentieth", $5 <= $2 && $6 <= $3 + 3 && 20 * $7 <= $4 * 1e6)
    }' <<<"$* $ratios $times"
}

peak_kib() {
    /usr/bin/time --format %M "$@" 2>&1 >/dev/null
}

# measure_growth TITLE SHAPE CLASSES SIZE MORE_CLASSES LARGER_SIZE
measure_growth() {
    local small=("$ROE" dex --output small/ small.jar) large=("$ROE" dex --output large/ large.jar) times
    "$JAVA" "${ASM[@]}" -cp generator Generate small.jar "$2" "$3" "$4" large.jar "$2" "$5" "$6" &&
        times=$("$TIMER" 1 "${ROUNDS:-3}" /dev/null --run "${small[@]}" --run "${large[@]}" \
            --run-unchecked "$ROE" dump --verify small --run-unchecked "$ROE" dump --verify large) || return
    awk -v title="$1" "$VERDICT"'{
        printf "%-34s %8.1f %8.1f %8.1f %8.1f%s\n", title, $2 / $1, $6 / $5, $4 / $3, $8 / $7,
            verdict("at most 15", $2 <= 15 * $1 && $4 <= 15 * $3 && $6 <= 15 * $5 && $8 <= 15 * $7)
    }' <<<"$times $(peak_kib "${small[@]}") $(peak_kib "${large[@]}") $(peak_kib "$ROE" dump --verify small) \
        $(peak_kib "$ROE" dump --verify large)"
}

measure_dex() {
    local figures shape ASM=(--add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED)
    printf '\n%-14s %13s %13s %8s %8s %6s\n' "roe dex" "instr.   dx" "bytes   dx" "ms, .dex" "ms, .jar" dx
    for figures in "${DX_FIGURES[@]}"; do measure_library $figures || return; done
    compile_java generator "${ASM[@]}" "$ROOT/tests/toolchain/fixtures/Generate.java"
    printf '\n%-34s %17s %17s\n%-34s %8s %8s %8s %8s\n' "" "roe dex" "dump --verify" "Ten times the" time memory time memory
    measure_growth classes methods 3000 10 30000 10 || return
    for shape in strings branches loops handlers locals backward types shuffled-types; do
        measure_growth "method length, of $shape" $shape 50 400 50 4000 || return
    done
}
