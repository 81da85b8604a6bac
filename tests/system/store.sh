#!/bin/bash
# The system's store of apps: who may change it, the apps' uids, and what a launcher cannot widen.
source "$(dirname "$0")/common.bash"

install() {
    run "$ROE" install "$@"
    assert_status 0
}

uid_of() { "$ROE" list --system --json | jq --arg name "$1" '.[] | select(.name == $name) | .uid'; }

test_a_wrong_range_or_user_is_refused() {
    export ROE_HOME=$PWD/home
    mkdir home && echo 0-10 >home/app-uids
    run "$ROE" install --system "$GUEST"
    if ((EUID == 0)); then assert_refused "app-uids must hold one range of uids"; else assert_refused "only root"; fi
}

if is_root; then
    test_users_and_apps_have_app_images_in_their_own_caches() {
        export ROE_HOME=$PWD/home
        install --system --launch-anyone --name guest "$GUEST"
        boot_zygote
        local app
        for app in guest "$GUEST"; do
            run "${ANN[@]}" "$ROE" run "$app" load
            run "${ANN[@]}" "$ROE" compile "$app"
            assert_status 0
        done
        assert test -n "$(find home/apps/guest/cache -name '*.image' -uid "$(uid_of guest)")"
        run "${ANN[@]}" "$ROE" run -verbose:compiler "$GUEST" say hello
        assert_stderr_contains "generation 1"
        run "${ANN[@]}" "$ROE" compile --filter verify guest
        assert_refused "only root may choose the filter"
        run "$ROE" compile --filter speed guest
        assert_status 0
        stop_init
    }

    test_uids_come_from_the_range_and_are_not_reused() {
        export ROE_HOME=$PWD/home
        mkdir home && printf ' 64100 - 64102\r\n\r\n' >home/app-uids
        install --system --name first "$GUEST"
        run "$ROE" install --system --name faulty -cp "$GUEST" Absent
        assert_refused "cannot install faulty"
        install --system --name second "$GUEST"
        install --system --name first "$GUEST"
        assert_equal "64100 64101" "$(uid_of first) $(uid_of second)"
        assert_equal "64100 64100 700" "$(stat -c '%u %g %a' home/apps/first/data)"
        assert "$ROE" uninstall --system first
        assert_equal "" "$(find . -uid 64100)"
        install --system --name first "$GUEST"
        assert_equal 64102 "$(uid_of first)"
        run "$ROE" install --system --name third "$GUEST"
        assert_refused "every uid from 64100 to 64102 has been used"
    }

    test_a_manifest_copies_only_what_the_app_could_read() {
        export ROE_HOME=$PWD/home
        mkdir -p granted/open granted/shut && touch granted/{secret,open/secret,shut/plain}
        chmod go= granted/{secret,open/secret,shut}
        local entry
        for entry in secret open/ shut/plain shut/; do
            "$JAR" --create --file app.jar --main-class Guest --manifest <(echo "Class-Path: granted/$entry") \
                -C "$CLASSES" Guest.class
            run "$ROE" install --system --allow-read granted app.jar
            assert_refused "Class-Path reaches $PWD/granted/${entry%%/*}"
        done
        chmod go+rx granted/shut
        install --system --allow-read granted app.jar
        assert test -e home/apps/app/code-*/files"$PWD"/granted/shut/plain
    }

    test_only_root_changes_it_and_only_the_app_reads_its_files() {
        boot_zygote
        (umask 077 && install --name private --launch-anyone "$GUEST") || exit
        local uid=$(uid_of private) cached=$(ls home/apps/private/cache/odex)
        guest "$uid $uid [] appended" "${ANN[@]}" -- private ids append note secret
        assert_equal "$cached" "$(ls home/apps/private/cache/odex)" "the first launch finds its odex"
        run "${ANN[@]}" "$ROE" install --name mine "$GUEST"
        assert_refused "only root"
        run "${ANN[@]}" "$ROE" uninstall private
        assert_refused "only root"
        run "$ROE" install --allow-all "$GUEST"
        assert_refused "--allow-all"
        run "${ANN[@]}" "$ROE" list
        assert_stdout_contains "private  $uid"
        assert_not "${ANN[@]}" cat home/apps/private/data/note
        assert_not "${ANN[@]}" ls home/apps/private/code-*
        rm -r home/apps/private/cache
        guest secret "${ANN[@]}" -- private read note
        stop_init
    }

    test_a_launcher_may_only_lower_limits() {
        boot_zygote
        install --name bounded --launch-anyone --time-limit 30s "$GUEST"
        local option
        for option in --allow-net --allow-read=/etc -Djava.system.class.loader=X -Xmx1g --nice-name=other; do
            run "${ANN[@]}" "$ROE" run $option bounded
            assert_refused "may lower its limits, but not give $option"
        done
        run "${ANN[@]}" "$ROE" run --time-limit 31s bounded
        assert_refused "--time-limit 30s, which a launcher may not raise"
        run "${ANN[@]}" "$ROE" run --thread-limit 1000000 bounded
        assert_refused "may not raise"
        run "${ANN[@]}" "$ROE" run --time-limit 100ms bounded nap 20000
        assert_status 124
        stop_init
    }

    test_a_reinstalled_app_starts_afresh_under_a_running_zygote() {
        boot_zygote
        install --name again "$GUEST"
        guest appended -- again append note old
        assert "$ROE" uninstall again
        install --name again "$GUEST"
        guest "70001 70001 [] appended new" -- again ids append note new read note
        stop_init
    }
fi

run_tests "$@"
