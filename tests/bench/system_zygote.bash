# The benchmark's part `system`. Run by root it times the zygote that serves every user.

# compare_zygotes LABEL ROUNDS RUN_ARGUMENT...
compare_zygotes() {
    local times
    times=$("$TIMER" 5 "${ROUNDS:-$2}" "$INPUT" --run "$ROE" run "${@:3}" \
        --run "ROE_SOCKET=$SYSTEM_HOME/socket/zygote" "$ROE" run "${@:3}") || exit
    awk -v label="$1" "$VERDICT"'{
        printf "%-26s %9.3f %9.3f %7.2f%s\n", label, $1 / 1000, $2 / 1000, $2 / $1, verdict("at most 1.2", $2 <= 1.2 * $1)
    }' <<<"$times"
}

# Each zygote has its own cache, and `launch` may have trained the user's already.
train_both() {
    train_job
    ROE_SOCKET=$SYSTEM_HOME/socket/zygote train_job
}

time_system_zygote() {
    SYSTEM_HOME=$SCRATCH/system
    chmod a+x "$SCRATCH"
    ROE_HOME=$SYSTEM_HOME "$ROE_BIN/roe-init" "$ROOT/init/init.rc" &>init.log &
    trap "kill $! && wait" EXIT
    eventually test -S "$SYSTEM_HOME/socket/zygote"
    printf '\n%-26s %9s %9s %7s\n' "Through a zygote, in ms" "user's" "system's" ratio
    choose_job hello
    train_both
    compare_zygotes hello 501 "${ARGUMENTS[@]}"
    "$ROE" install --name hello "${ARGUMENTS[@]}" >/dev/null || exit
    ROE_SOCKET=$SYSTEM_HOME/socket/zygote "$ROE" install --name hello "${ARGUMENTS[@]}" >/dev/null || exit
    compare_zygotes "hello, installed" 501 hello
    choose_job report
    train_both
    compare_zygotes report 101 "${GRANTS[@]}" "${ARGUMENTS[@]}"
}
