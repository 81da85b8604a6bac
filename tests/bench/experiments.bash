# The parts `dex-size`, `dex-instructions` and `jit-gain`: three classic experiments on Dalvik, repeated on roe.

DEBIAN_JARS=$(printf '/usr/share/java/%s.jar:' guava commons-lang3 rhino junit4 h2)

# for_each_jar FUNCTION: calls it on each jar of JARS, a list with colons, and starts its line with the jar's name and a tab.
for_each_jar() {
    local jar path jars figures
    IFS=: read -ra jars <<<"${JARS:-$DEBIAN_JARS}"
    for jar in "${jars[@]}"; do
        path=$(cd "$ROOT" && realpath --canonicalize-missing "$jar")
        [[ -f $path ]] || { echo "JARS names jars, and $path is not a file" >&2 && return 1; }
        figures=$("$1" "$path") || return
        printf '%s\t%s\n' "$(basename "$jar" .jar)" "${figures// /$'\t'}"
    done
}

# dex_statistics JAR ROW...: the class files' figure and the DEX's, for each of those rows of --stats.
dex_statistics() {
    local row
    rm -rf dex && "$ROE" dex --stats --output dex/ "$1" >statistics || return
    for row in "${@:2}"; do sed -n "s/^$row  *\([0-9]*\)  *\([0-9]*\) .*/\1 \2/p" statistics; done | paste -sd ' '
}

# zipped_bytes FOLDER PATTERN: the size of a ZIP of those files alone.
zipped_bytes() {
    rm -f zipped.zip && (cd "$1" && zip -qrDX ../zipped.zip . --include "$2" --exclude 'META-INF/*' module-info.class) &&
        stat --format %s zipped.zip
}

jar_sizes() {
    local plain
    plain=$(dex_statistics "$1" bytes) && rm -rf classes && mkdir classes && (cd classes && "$JAR" --extract --file "$1") &&
        echo "$plain $(zipped_bytes classes '*.class') $(zipped_bytes dex '*.dex')"
}

jar_instructions() {
    dex_statistics "$1" instructions 'code bytes'
}

# compare_pairs: reads a name and two pairs of figures a line. Prints each pair with its change, and then their sums.
compare_pairs() {
    awk -F '\t' 'function row(name, a, b, c, d) {
            printf "%-16s %11d %11d %+6.0f%% %11d %11d %+6.0f%%\n", name, a, b, 100 * (b / a - 1), c, d, 100 * (d / c - 1)
        }
        { row($1, $2, $3, $4, $5); for (i = 2; i <= 5; i++) sum[i] += $i }
        END { if (NR > 1) row("together", sum[2], sum[3], sum[4], sum[5]) }'
}

# pairs_heading TITLE TITLE
pairs_heading() {
    printf '\n%-16s %31s %31s\n' "" "$1" "$2"
    printf '%-16s %11s %11s %7s %11s %11s %7s\n' "" "class files" DEX change "class files" DEX change
}

compare_dex_sizes() {
    pairs_heading Bytes "Bytes, zipped" && for_each_jar jar_sizes | compare_pairs
}

compare_instruction_counts() {
    pairs_heading Instructions "Bytes of instructions" && for_each_jar jar_instructions | compare_pairs
}

measure_jit_gain() {
    local program job times
    prepare_programs
    printf '\n%-12s %25s %25s\n' "" "roe run, ms" "HotSpot, ms"
    printf '%-12s %8s %8s %7s %8s %8s %7s\n' "" -Xint JIT gain -Xint JIT gain
    for program in Fibonacci Pi Flops; do
        job=(-cp programs.jar "$program" 0.5)
        forget_runs && times=$("$TIMER" 0 1 /dev/null --run "$ROE" run "${job[@]}" --run "$ROE" run -Xint "${job[@]}" \
            --run "$JAVA" "${job[@]}" --run "$JAVA" -Xint "${job[@]}") || return
        awk -v name="$program" '{ printf "%-12s %8.0f %8.0f %7.1f %8.0f %8.0f %7.1f\n",
            name, $2 / 1000, $1 / 1000, $2 / $1, $4 / 1000, $3 / 1000, $4 / $3 }' <<<"$times"
    done
}
