#!/bin/bash
# Starting, restarting and stopping services, as an ordinary process and as PID 1.
source "$(dirname "$0")/common.bash"

test_commands_control_services() {
    start_init <<'RC'
service first /bin/sleep 60
    class main
service second /bin/sleep 60
    class main
    disabled
service other /bin/sleep 60
on boot
    class_start main
on property:go=enable
    enable second
on property:go=stop
    class_stop main
    class_start main
RC
    assert_equal "first running second stopped other stopped" "$("$INIT" list | cut -c1-35 | xargs)"
    local before=$(pid_of first)
    "$INIT" restart first
    assert has_ended "$before"
    assert state_is first running
    "$INIT" stop first
    assert state_is first stopped
    "$INIT" setprop ctl.start first
    assert state_is first running
    "$INIT" setprop go enable
    eventually state_is second running
    "$INIT" setprop go stop
    eventually state_is first stopped
    eventually state_is second stopped
    run "$INIT" start missing
    assert_status 1
    assert_stderr "roe-init: there is no service 'missing'"
    run "$INIT" init.rc
    assert_stderr_contains "another roe-init is using"
}

test_a_dead_service_restarts_and_runs_onrestart() {
    start_init <<'RC'
service main /bin/sh -c "sleep 60 & echo $$! > grandchild; wait"
    restart_period 0.1
    onrestart write restarted yes
    onrestart restart follower
service follower /bin/sh -c "echo >> follower; exec sleep 60"
service once /bin/sh -c "echo >> once"
    oneshot
    restart_period 0
RC
    eventually test -s grandchild -a -s follower -a -s once
    local grandchild=$(<grandchild) before=$(pid_of main)
    kill -KILL "$before"
    eventually has_lines follower 2
    eventually has_ended "$grandchild"
    eventually state_is main running
    assert_equal yes "$(<restarted)"
    assert_equal 1 "$(wc -l <once)"
}

test_onrestart_comes_before_the_restart_whatever_the_queue_waits_for() {
    start_init <<'RC'
service main /bin/sh -c "echo start >> order; exec sleep 60"
    restart_period 0
    onrestart exec -- /bin/sh -c "sleep 0.1; echo exec >> order"
    onrestart setprop is.waiting 1
    onrestart wait_for_prop go 1
    onrestart copy order seen
on property:block=1
    wait_for_prop never 1
RC
    eventually has_lines order 1
    "$INIT" setprop block 1
    kill -KILL "$(pid_of main)"
    eventually property_is is.waiting 1
    assert state_is main restarting
    "$INIT" setprop go 1
    eventually has_lines order 3
    assert_equal "start exec|start exec start" "$(xargs <seen)|$(xargs <order)"
}

test_a_reset_disables_again_what_its_file_disabled() {
    start_init <<'RC'
service usual /bin/sleep 60
service rare /bin/sleep 60
    disabled
on boot
    start rare
    class_reset default
    wait_for_prop init.svc.rare stopped
    class_start default
RC
    assert state_is usual running
    assert state_is rare stopped
}

test_restart_says_whether_the_service_started() {
    ln -s /bin/sleep program
    start_init <<<$'service one ./program 60\n restart_period 600'
    rm program
    run "$INIT" restart one
    assert_status 1
    assert_stderr_contains "cannot start one: ./program: No such file"
    ln -s /bin/sleep program
    assert "$INIT" restart one
    assert state_is one running
}

test_under_nohup_it_outlives_a_hang_up() {
    start_init nohup <<<'service one /bin/sleep 60'
    kill -HUP "$init_pid"
    assert "$INIT" restart one
    stop_init
    assert_status 0
}

test_a_critical_service_that_keeps_failing_ends_init() {
    start_init <<'RC'
service bystander /bin/sh -c "echo $$$$ > bystander; exec sleep 60"
service vital /bin/sh -c "echo >> runs; exit 3"
    critical window=${unset:-1} target=anything
    restart_period 0
    disabled
RC
    eventually test -s bystander
    "$INIT" start vital
    await_init
    assert_status 1
    assert_equal 5 "$(wc -l <runs)"
    assert has_ended "$(<bystander)"
    assert grep -q 'critical service vital has failed 5 times' log
}

test_a_missing_program_is_named() {
    start_init <<<'service ghost ./no-such-program'
    assert grep -q '^init.rc:1: cannot start ghost: ./no-such-program: No such file' log
    assert state_is ghost restarting
}

test_timeout_and_gentle_kill() {
    start_init <<'RC'
service slow /bin/sleep 60
    oneshot
    timeout_period 0.1
service polite /bin/sh -c "trap '' TERM; touch ready; sleep 60"
    gentle_kill
RC
    eventually state_is slow stopped
    eventually test -e ready
    "$INIT" stop polite
    assert grep -q 'polite was ended by signal 9' log
}

test_options_shape_the_process() {
    echo contents >passed
    start_init <<'RC'
service shaped /bin/sleep 60
    setenv COLOUR "deep blue"
    rlimit RLIMIT_NOFILE 50 60
    priority 19
    oom_score_adjust 900
    ioprio idle 7
    file passed r
    socket my.socket seqpacket+passcred 640
    writepid pid
RC
    local pid=$(<pid)
    eventually grep -q COLOUR "/proc/$pid/environ"
    variable() { tr '\0' '\n' <"/proc/$pid/environ" | sed -n "s/^$1=//p"; }
    assert_equal "$(pid_of shaped)" "$pid"
    assert_equal "deep blue" "$(variable COLOUR)"
    assert grep -Eq 'open files +50 +60' "/proc/$pid/limits"
    assert_equal "19 900" "$(cut -d' ' -f19 "/proc/$pid/stat") $(<"/proc/$pid/oom_score_adj")"
    assert_equal idle "$(ionice -p "$pid")"
    assert_equal contents "$(<"/proc/$pid/fd/$(variable ANDROID_FILE_passed)")"
    assert test -S "/proc/$pid/fd/$(variable ANDROID_SOCKET_my_socket)"
    assert_equal 640 "$(stat -c %a home/socket/my.socket)"
    has_only_its_own() { (($(ls "/proc/$pid/fd" | wc -l) == 5)); }
    eventually has_only_its_own

    local socket=$(readlink "/proc/$pid/fd/$(variable ANDROID_SOCKET_my_socket)")
    "$INIT" restart shaped
    pid=$(<pid)
    eventually grep -q COLOUR "/proc/$pid/environ"
    assert_equal "$socket" "$(readlink "/proc/$pid/fd/$(variable ANDROID_SOCKET_my_socket)")"
    stop_init
    assert test ! -e home/socket/my.socket
}

ordered_services() {
    local name
    for name in one two three; do
        echo "service $name /bin/sh -c \"trap 'sleep 0.05; echo $name >> order; exit' TERM; echo >> ready; sleep 60 & wait\""
    done
    echo 'on shutdown
    exec -- /bin/sh -c "echo shutdown >> order"'
}

test_sigterm_stops_services_last_first() {
    start_init < <(ordered_services)
    eventually has_lines ready 3
    stop_init
    assert_status 0
    assert_equal "shutdown three two one" "$(xargs <order)"
}

test_services_die_with_a_killed_init() {
    start_init <<<'service one /bin/sleep 60'
    local pid=$(pid_of one)
    kill -KILL "$init_pid"
    eventually has_ended "$pid"
}

if ((EUID == 0)) && unshare --pid --mount-proc --fork true 2>/dev/null; then
    test_as_pid_1_it_reaps_orphans_and_obeys_sigterm() {
        start_init unshare --pid --mount-proc --fork --kill-child < <(
            ordered_services
            echo 'service parent /bin/sh -c "(sleep 0.1; touch orphan-ended) & echo $$! > orphan"
                oneshot
            on property:go=1
                exec -- /bin/sh -c "while test -e /proc/`cat orphan`; do sleep 0.02; done; cat /proc/1/comm > first"'
        )
        eventually test -e orphan-ended
        "$INIT" setprop go 1
        eventually test -s first
        assert_equal roe-init "$(<first)"
        eventually has_lines ready 3
        kill -TERM "$(<"/proc/$init_pid/task/$init_pid/children")"
        await_init
        assert_status 0
        assert_equal "shutdown three two one" "$(xargs <order)"
    }

    test_identity_capabilities_and_namespaces() {
        start_init <<'RC'
service humble /bin/sleep 60
    user 12345
    group 23456 34567
    capabilities NET_BIND_SERVICE KILL
    socket owned stream 660 12345 23456
service plain /bin/sleep 60
    user nobody
service bare /bin/sleep 60
    capabilities
service apart /bin/sleep 60
    namespace pid mnt
RC
        field() { awk -v name="$2:" '$1 == name { $1 = ""; print substr($0, 2) }' "/proc/$(pid_of "$1")/status"; }
        assert_equal "12345 12345 12345 12345|23456 23456 23456 23456|34567" \
            "$(field humble Uid)|$(field humble Gid)|$(field humble Groups)"
        assert_equal "0000000000000420 0000000000000420" "$(field humble CapEff) $(field humble CapBnd)"
        assert_equal "12345 23456" "$(stat -c '%u %g' home/socket/owned)"
        assert_equal "65534 65534 65534 65534||0000000000000000" \
            "$(field plain Gid)|$(field plain Groups)|$(field plain CapPrm)"
        assert_equal 0000000000000000 "$(field bare CapEff)"
        assert_equal "$(pid_of apart) 1" "$(field apart NSpid | awk '{ print $(NF - 1), $NF }')"
    }

    test_an_ordinary_user_is_told_what_needs_root() {
        chmod 711 "$SCRATCH" && chmod 777 . && cp "$INIT" roe-init
        INIT=$PWD/roe-init
        local as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
        printf 'service a /bin/true\n  user root\n' >root.rc
        ROE_HOME=$PWD/home run "${as_nobody[@]}" "$INIT" root.rc
        assert_status 1
        assert_stderr "root.rc:1: only root can honour this service's \`user\`"
        start_init "${as_nobody[@]}" <<<'service a /bin/sleep 60
            priority -20
            socket a stream 666'
        assert state_is a running
        assert grep -q 'warning: priority' log
        stop_init
        assert_status 0
    }
fi

sleep_count() { awk '/^voluntary/ { print $2 }' "/proc/$init_pid/status"; }
has_slept() { (($(sleep_count) >= $1)); }

test_a_command_waits_while_init_has_no_descriptor_for_it() {
    # So many, because poll takes no more entries than the limit on descriptors.
    start_init bash -c 'for number in {3..19}; do eval "exec $number</dev/null"; done; exec "$@"' - </dev/null
    prlimit --pid "$init_pid" --nofile=20:
    timeout 30 "$INIT" getprop sys.boot_completed >answer &
    local client=$!
    eventually has_slept $(($(sleep_count) + 5))
    prlimit --pid "$init_pid" --nofile=256:
    assert wait $client
    assert_equal 1 "$(<answer)"
    stop_init
}

run_tests "$@"
