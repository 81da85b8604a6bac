# Each action works with its grant and fails without it. The sandbox*.sh scripts run these in different settings.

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
    assert_equal "$before" "$(stat -c '%a %Y %Z' outside/file)"
}

test_network_needs_a_grant() {
    probe denied -- tcp
    probe denied -- udp
    probe ok --allow-net -- tcp
    probe ok --allow-net -- udp
}

test_zygote_socket_is_out_of_reach() {
    probe ok -- native stream-pair
    probe EACCES -- native datagram-pair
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
}

test_programs_end_with_their_app() {
    run "$ROE" run --allow-exec "${PROBE[@]}" exec 'sleep 30 & echo $!'
    assert_status 0
    eventually has_ended "$(head -n 1 "$STDOUT")"
}

test_other_processes_are_out_of_reach() {
    sleep 30 &
    local other=$! action
    trap "kill $other" EXIT
    for action in signal own-input limit nice; do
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

test_temporary_folder_is_private_and_emptied() {
    make_files
    run "$ROE" run "${PROBE[@]}" litter "$PWD/outside"
    assert_status 0
    local folder=$(<"$STDOUT")
    assert test -d "${folder%/*}" -a ! -e "$folder"
    assert_equal "644 text" "$(stat -c %a outside/file) $(<outside/file)"
    probe denied -- list "${folder%/*}"
}
