# Each action works with its grant and fails without it. sandbox_settings.sh runs these in other settings.

USES=(-cp "$CLASSES" Uses)
printf 'Main-Class: Probe\nClass-Path: inside/ /\n' >manifest
"$JDK/bin/jar" -J-XX:TieredStopAtLevel=1 cfm "$WORK/app.jar" manifest -C "$CLASSES" Probe.class || exit

# Makes inside/file and outside/file.
make_files() {
    mkdir inside outside
    echo text | tee inside/file >outside/file
    chmod 644 inside/file outside/file
}

test_reading_needs_a_grant() {
    make_files
    probe denied -- read inside/file
    probe denied -- list inside
    probe text --allow-read inside -- read inside/file
    probe text --allow-read=inside/file -- read "$PWD/inside/file"
    probe ok --allow-read inside -- list inside
    probe text --allow-write inside -- read inside/file
    probe text --allow-all -- read inside/file
    ln -s ../outside/file inside/link
    probe denied --allow-read inside -- read inside/link
}

test_writing_needs_a_grant() {
    make_files
    probe denied --allow-read inside -- write inside/file
    probe denied --allow-read inside -- delete inside/file
    probe denied -- write "$CLASSES/new"
    probe denied --allow-write inside -- write outside/new
    probe denied --allow-write inside --allow-read outside -- link outside/file inside/link
    probe ok --allow-write inside -- write inside/new
    probe ok --allow-write inside/file -- write inside/file
    probe ok --allow-write inside --allow-write outside -- move inside/new outside/new
    assert_equal written "$(<outside/new)"
}

test_truncating_needs_a_write_grant() {
    make_files
    probe EACCES --allow-read inside -- native truncate inside/file
    probe EACCES --allow-read inside -- native open-truncating inside/file
    assert test -s inside/file
    probe ok --allow-all -- native open-truncating inside/file
}

test_attributes_change_only_in_a_write_grant() {
    make_files
    ln -s ../outside/file inside/link
    local grants=(--allow-write inside --allow-read outside) action before=$(stat -c '%a %Y %Z' outside/file)
    for action in chmod chown touch old-touch; do
        probe ok "${grants[@]}" -- $action inside/file
        probe denied "${grants[@]}" -- $action outside/file
        probe denied "${grants[@]}" -- $action inside/link
    done
    assert_equal "640 1000" "$(stat -c '%a %Y' inside/file)"
    for action in fchmod lchmod; do
        probe ok "${grants[@]}" -- native $action inside/file
        probe EACCES "${grants[@]}" -- native $action outside/file
    done
    run "$ROE" run --allow-all "${PROBE[@]}" native xattr inside/file # not every file system has them
    probe "$(<"$STDOUT")" "${grants[@]}" -- native xattr inside/file
    probe EACCES "${grants[@]}" -- native xattr outside/file
    probe EPERM "${grants[@]}" -- native set-id inside/file
    probe EPERM "${grants[@]}" -- native give-away inside/file
    probe ok "${grants[@]}" -- copy outside/file inside/copy
    assert_equal "$(stat -c '%a %Y' outside/file)" "$(stat -c '%a %Y' inside/copy)"
    probe EOPNOTSUPP -- native read-xattr outside/file
    probe ok --allow-all -- native read-xattr outside/file
    assert_equal "$before" "$(stat -c '%a %Y %Z' outside/file)"
}

test_network_needs_a_grant() {
    probe denied -- tcp
    probe denied -- udp
    probe ok --allow-net -- tcp
    probe ok --allow-net -- udp
    local action
    for action in tcp interfaces; do
        probe EACCES -- native $action
        probe ok --allow-net -- native $action
    done
    for action in mptcp raw netlink unix; do probe EACCES --allow-net -- native $action; done
    probe denied -- read /etc/hosts
}

test_network_grant_has_names_and_certificates() {
    run "$ROE" run --allow-all "${USES[@]}" network
    assert_status 0
    local unconfined=$(<"$STDOUT")
    run "$ROE" run --allow-net "${USES[@]}" network
    assert_stdout "$unconfined"
}

test_zygote_socket_is_out_of_reach() {
    probe ok -- native stream-pair
    probe EACCES -- native datagram-pair
    probe EACCES -- native packet-pair
    run "$ROE" run --allow-net "${PROBE[@]}" unix "$(zygote_socket)"
    assert_not grep -q ok "$STDOUT"
    probe ok --allow-all -- unix "$(zygote_socket)"
}

test_programs_need_a_grant_and_stay_in_the_sandbox() {
    make_files
    probe denied -- exec 'exit 7'
    probe EACCES -- native fork
    probe 7 --allow-exec -- exec 'exit 7'
    probe 1 --allow-exec -- exec 'cat inside/file'
    probe $'text\n0' --allow-exec --allow-read inside -- exec 'cat inside/file'
    probe 1 --allow-exec -- exec 'setsid true'
    probe 1 --allow-exec --allow-read inside -- exec 'chmod 600 inside/file'
    probe 1 --allow-exec -- exec "kill -CONT $$"
    probe 1 --allow-exec -- exec 'cat /etc/hosts'
}

test_an_app_cannot_fork_as_the_template_does() {
    probe EACCES -- native fork-sibling
    probe EACCES --allow-exec -- native fork-sibling
    probe ENOENT -- native find-fork-pass
}

test_programs_work_as_they_do_outside() {
    run "$ROE" run --allow-exec "${USES[@]}" programs
    assert_stdout $'a\ntrue\n143'
    probe $'text\n0' --allow-exec -- exec 'f=$(mktemp) && echo "echo text" >$f && chmod +x $f && $f'
    probe $'0\n1\n2\n0' --allow-exec -- exec 'ls /proc/self/fd | head -n 3'
    probe 124 --allow-exec -- exec 'timeout 0.05 sleep 20'
    # Each command's end interrupts the shell while it forks the next.
    probe 0 --allow-exec -- exec 'for i in $(seq 50); do (true | true | true | true | true | true) || exit; done'
}

test_programs_end_with_their_app() {
    run "$ROE" run --allow-exec "${PROBE[@]}" exec 'sleep 30 & echo $!'
    assert_status 0
    eventually has_ended "$(head -n 1 "$STDOUT")"
}

test_programs_end_with_a_killed_supervisor() {
    own_home
    start_zygote
    "$ROE" run --allow-exec "${PROBE[@]}" exec 'trap "" HUP TERM IO; (sleep 30 & echo $!); sleep 30' >output &
    eventually test -s output
    local program=$(head -n 1 output)
    assert_not has_ended "$program"
    kill -KILL "$(zygote_pids)"
    eventually has_ended "$program"
}

test_another_app_is_out_of_reach() {
    "$ROE" run "${USES[@]}" hold >output &
    trap "kill $!" EXIT
    eventually test -s output
    local other file grants=(--allow-read / --allow-exec --allow-net)
    read -r other file <output
    probe secret --allow-all -- read "$file"
    probe denied "${grants[@]}" -- read "$file"
    probe denied "${grants[@]}" -- list "${file%/*}"
    probe denied "${grants[@]}" -- list "${file%/*/*}"
    probe EACCES "${grants[@]}" -- native watch "${file%/*}"
    probe EACCES "${grants[@]}" -- native open "/proc/$other/mem"
    probe EACCES "${grants[@]}" -- native open "/proc/$other/root$file"
    probe ENOSYS "${grants[@]}" -- native memory "$other"
    probe EPERM "${grants[@]}" -- native signal "$other"
    probe EPERM "${grants[@]}" -- native signal "$(zygote_pids)"
    run "$ROE" compile "$WORK/app.jar"
    local entry=$(find "$ROE_HOME/cache" -type f -size +1 -not -path '*/cache/tmp/*' | head -n 1)
    probe ok --allow-all -- native open "$entry"
    probe EACCES "${grants[@]}" -- native open "$entry"
}

test_proc_shows_only_the_app() {
    probe ok -- native open /proc/self/status
    probe ok -- native fopen64 /proc/self/statm
    probe ok -- native fortified-open /proc/self/cgroup
    probe EACCES -- native fopen64 /proc/self/environ
    probe EACCES -- native open /proc/self/net/unix
    probe EACCES --allow-net -- native open /proc/net/tcp
    probe EACCES --allow-exec -- native open /proc/$$/cmdline
    probe denied -- list /proc
    probe ok --allow-read /proc -- native open /proc/$$/cmdline
    probe denied -- read /proc/net/if_inet6
    probe denied --allow-net -- read /proc/net/tcp
    probe denied --allow-net -- read /proc/$$/net/if_inet6
    probe denied --allow-exec -- read /proc/$$/cmdline
    probe denied --allow-exec -- read "/proc/$(zygote_pids)/maps"
    probe denied -- read /proc/self/environ
}

test_fonts_are_those_that_the_system_chooses() {
    run "$ROE" run --allow-all -Duser.home="$PWD" "${USES[@]}" fonts
    assert_status 0
    local unconfined=$(<"$STDOUT")
    run "$ROE" run "${USES[@]}" fonts
    assert_stdout "$unconfined"
}

test_app_sees_its_programs() {
    run "$ROE" run --allow-exec "${USES[@]}" descendants
    assert_stdout "2 -c true"
}

test_app_inherits_only_its_channel() {
    run "$ROE" run "${USES[@]}" descriptors 7</dev/null
    assert_stdout socket
}

test_watching_needs_a_grant() {
    make_files
    probe EACCES -- native watch inside
    probe ok --allow-read inside -- native watch inside
    run "$ROE" run --allow-write inside "${USES[@]}" watch inside
    assert_stdout new19
}

test_unlisted_calls_are_refused() {
    local call
    for call in shmctl msgctl semctl keyctl mq_open io_uring unshare setns clone3 openat2 pidfd_open setpgid; do
        probe ENOSYS --allow-exec --allow-net -- native call $call
    done
    ulimit -S -c 0
    run "$ROE" run "${PROBE[@]}" native x32
    assert_status 159
    run "$ROE" run "${PROBE[@]}" native i386
    assert test "$status" = 159 -o "$status" = 139 -o "$status" = 134 # a kernel may have no such entry
}

test_manifest_cannot_widen_the_sandbox() {
    make_files
    cp "$WORK/app.jar" .
    run "$ROE" run app.jar read inside/file
    assert_stdout denied
    assert_stderr_contains "--allow-read $PWD/inside would add it"
    run "$ROE" run --allow-read inside app.jar read inside/file
    assert_stdout text
}

test_doctor_says_what_is_in_force() {
    run "$ROE" doctor --json
    assert_status 0
    assert_stdout_contains '"ok": true'
    assert_stdout_contains '"seccomp"'
    local abi=$(sed 's/.*"landlock_abi": \([0-9]*\).*/\1/' "$STDOUT")
    assert test "$abi" -ge 2 -a "$abi" -le "${LANDLOCK_ABI:-$abi}"
    run "$ROE" doctor
    assert_stdout_contains "in force, with Landlock ABI $abi"
    assert_stdout_contains "pid $(zygote_pids),"
    assert_stdout_contains "$ROE_HOME/cache"
    assert_stdout_contains "version 17"
}

test_a_kernel_without_enough_landlock_is_refused() {
    own_home
    LANDLOCK_ABI=1 start_zygote
    refused "the sandbox needs Landlock ABI 2" run "${PROBE[@]}" exit 0
    probe "[]" --allow-all -- arguments
    run "$ROE" doctor
    assert_status 1
    assert_stdout_contains "problem:  the sandbox needs Landlock ABI 2"
}

test_other_processes_are_out_of_reach() {
    sleep 30 &
    local other=$! action
    trap "kill $other" EXIT
    for action in signal own-input limit nice affinity; do
        probe EPERM -- native $action $other
        probe ok --allow-all -- native $action $other
    done
    probe ENOSYS -- native trace $other
    probe denied -- read /proc/$other/environ
    probe ok -- native signal-self
    probe ENOSYS -- native outlive
}

test_app_cannot_type_into_a_terminal() {
    probe ENOSYS -- native type
    probe ENOSYS -- native type-high
    probe ENOTTY --allow-all -- native type
}

test_environment_is_filtered() {
    export SECRET=1 SHARED=2 TERM=dumb
    probe "{LANG=C.UTF-8, TERM=dumb, TZ=UTC}" -- environment
    probe "{LANG=C.UTF-8, SHARED=2, TERM=dumb, TZ=UTC}" --allow-env SHARED -- environment
    run "$ROE" run --allow-all "${PROBE[@]}" environment
    assert_stdout_contains SECRET=1
    JAVA_TOOL_OPTIONS=-Dtool=yes probe null -- property tool
    JAVA_TOOL_OPTIONS=-Dtool=yes probe yes --allow-all -- property tool
}

test_no_grant_reaches_roes_folders() {
    make_files
    probe ok -- list "$CLASSES"
    echo private >"$ROE_HOME/cache/note"
    probe text --allow-read "$SCRATCH" -- read inside/file
    probe denied --allow-read "$SCRATCH" -- read "$ROE_HOME/cache/note"
    probe denied --allow-read / -- read "$ROE_HOME/cache/note"
    probe denied --allow-read / -- list "$ROE_HOME/cache"
    probe denied -- list "$SCRATCH"
    probe ok --allow-read "$SCRATCH" -- list "$SCRATCH"
    run "$ROE" run --allow-read "$SCRATCH" "${USES[@]}" names "$SCRATCH" work
    assert_stdout true
    refused "give a narrower path, or --allow-all" run --allow-write "$SCRATCH" "${PROBE[@]}" exit 0
    ln -s "$ROE_HOME/cache" link
    refused "roe's own folder" run --allow-read link/note "${PROBE[@]}" exit 0
    refused "roe's own folder" run -cp "$ROE_HOME/cache" Probe
    refused "--allow-read missing: No such file" run --allow-read missing "${PROBE[@]}" exit 0
}

test_class_file_grants_only_the_class_files_beside_it() {
    cp "$CLASSES"/*.class .
    echo text >file
    run "$ROE" run Probe.class read file
    assert_status 0
    assert_stdout denied
}

test_standard_streams_can_be_opened_by_name() {
    echo text >file
    probe text -- read /dev/stdin <file
    probe denied -- write /dev/stdin <file
}

test_few_temporary_files_go_too_and_no_link_is_followed() {
    make_files
    run "$ROE" run --allow-write outside "${PROBE[@]}" leave "$PWD/outside"
    assert_status 0
    local folder=$(<"$STDOUT")
    assert_equal "" "$(ls -A "$folder" 2>/dev/null)"
    eventually test ! -e "$folder"
    assert_equal text "$(<outside/file)"
}

test_temporary_folder_is_private_and_emptied() {
    make_files
    run "$ROE" run "${PROBE[@]}" litter "$PWD/outside"
    assert_status 0
    local folder=$(<"$STDOUT")
    assert test -d "${folder%/*}" -a ! -e "$folder"
    assert_equal "644 text" "$(stat -c %a outside/file) $(<outside/file)"
    probe denied -- list "${folder%/*}"
}
