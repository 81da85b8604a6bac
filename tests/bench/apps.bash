# The benchmark's part `apps`: whether a launch slows as more apps are installed, or running. Each size has a home and a
# zygote of its own, so that the launches can take turns.

APP_COUNT=${APP_COUNT:-1000}

in_home() { ROE_HOME=$SCRATCH/$1 "$ROE" "${@:2}"; }

stop_homes() {
    local home
    for home in none few installed running; do in_home $home zygote stop; done
    wait
}

install_copy() { in_home installed install --name "copy$1" -cp app.jar Hello >/dev/null; }

all_are_running() { (($(in_home running ps | wc -l) > APP_COUNT)); }

time_apps() {
    local home times
    (($(ulimit -Hn) > 16 * APP_COUNT + 256)) || fail "running $APP_COUNT apps needs a higher hard limit on open files"
    trap stop_homes EXIT
    for home in few installed running; do in_home $home install --name hello -cp app.jar Hello >/dev/null || return; done
    JOBS=4 in_parallel install_copy $(seq 2 "$APP_COUNT")
    assert_equal "$APP_COUNT" "$(in_home installed list | tail -n +2 | wc -l)" "installed apps"

    java_class sleeper Sleeper <<<'public class Sleeper {
        public static void main(String[] arguments) throws Exception { Thread.sleep(120_000); } }'
    in_home running install -cp sleeper Sleeper >/dev/null
    yes '{"run": ["Sleeper"]}' | head -n "$APP_COUNT" | in_home running batch -j "$APP_COUNT" &>/dev/null &
    eventually all_are_running

    sync # or the disk is still busy with the installs
    times=$("$TIMER" 20 "${ROUNDS:-201}" /dev/null --run-unchecked "$FLOOR" \
        --run-unchecked ROE_HOME="$SCRATCH/none" "$ROE" run -cp app.jar Hello \
        --run-unchecked ROE_HOME="$SCRATCH/few" "$ROE" run hello \
        --run-unchecked ROE_HOME="$SCRATCH/installed" "$ROE" run hello \
        --run-unchecked ROE_HOME="$SCRATCH/running" "$ROE" run hello) || return
    assert all_are_running
    printf '\n%-34s %9s %9s %13s\n' "Hello" "median ms" "/ floor" "/ 1 installed"
    awk -v count="$APP_COUNT" "$VERDICT"'
        function line(name, time, has_target) {
            printf "%-34s %9.3f %9.2f %13.2f%s\n", name, time / 1000, time / $1, time / $3,
                has_target ? verdict("at most 1.1", time <= 1.1 * $3) : ""
        }
        { line("not installed", $2); line("1 installed, none running", $3)
          line(count " installed", $4, 1); line(count " running", $5, 1) }' <<<"$times"
}
