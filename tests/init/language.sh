#!/bin/bash
# How rc files are read: their forms, and their mistakes.
source "$(dirname "$0")/common.bash"

test_every_mistake_is_reported_by_line_and_nothing_starts() {
    cat >bad.rc <<'RC'
stray line
on init
    write started yes
    frobnicate 1
    chmod 99 file
    start nobody
    write only-one
    write file $HOME
on init && boot
on property:novalue
service one
service two /bin/true
    user no-such-user
    socket s streem 666
    capabilities FLY
    priority 99
    colour red
    onrestart jump
service two /bin/true
import missing.rc
service ../up /bin/true
on boot
    write "open
RC
    ROE_HOME=$PWD/home run "$INIT" bad.rc
    assert_status 1
    assert_equal "$(cat <<'TEXT'
bad.rc:1: 'stray' is in no section: one starts with `on`, `service` or `import`
bad.rc:4: there is no command 'frobnicate'
bad.rc:5: chmod: '99' is not an octal mode
bad.rc:6: start: there is no service 'nobody'
bad.rc:7: expected: write PATH TEXT
bad.rc:8: '$HOME': write ${name} for a property, or $$ for a dollar sign
bad.rc:9: an action can wait for only one event
bad.rc:10: expected: property:NAME=VALUE
bad.rc:11: expected: service NAME PROGRAM [ARGUMENT...]
bad.rc:13: user: there is no user 'no-such-user'
bad.rc:14: socket: 'streem' is not one of stream|dgram|seqpacket
bad.rc:15: capabilities: there is no capability 'FLY'
bad.rc:16: priority: '99' is not a number from -20 to 19
bad.rc:17: there is no service option 'colour'
bad.rc:18: onrestart: there is no command 'jump'
bad.rc:19: service two is already defined at bad.rc:12; say `override` to replace it
bad.rc:20: missing.rc: No such file or directory
bad.rc:21: '../up' cannot name a service: use letters, digits, _ - @ : and single inner dots
bad.rc:23: a quotation is never closed
TEXT
)" "$(sort -t: -k2n "$STDERR")"
    assert_equal bad.rc "$(ls)"
}

test_check_only_checks_and_device_words_are_warnings() {
    printf '%s\n' 'on boot' '  write made yes' '  mount_all /fstab' 'service a /bin/true' '  seclabel u:r:a:s0' \
        '  memcg.swappiness 1' >device.rc
    ROE_HOME=$PWD/home run "$INIT" --check device.rc
    assert_status 0
    assert_stderr "device.rc:3: warning: mount_all is for Android devices, and is skipped
device.rc:5: warning: seclabel is for Android devices, and is skipped
device.rc:6: warning: memcg.swappiness is for Android devices, and is skipped"
    assert_equal device.rc "$(ls)"
}

words_file() {
    cat <<'RC'
# A comment

on boot   # another
	setprop quoted "two  words"
    setprop escaped a\ b\tc
    setprop joined \
        value
    setprop empty ""
    setprop made ${quoted}/${unset:-fallback}/$$5
    setprop last end
RC
}

assert_words() {
    assert_equal "two  words|a b	c|value||two  words/fallback/\$5|end|" \
        "$(for name in quoted escaped joined empty made last; do "$INIT" getprop $name; done | tr '\n' '|')"
    stop_init
}

test_words_are_read_alike_however_the_file_was_saved() {
    start_init < <(words_file)
    assert_words
    start_init < <(printf '\xef\xbb\xbf%s' "$(words_file | sed 's/$/\r/')" | head -c -1)
    assert_words
}

test_imports_follow_their_file_and_may_override() {
    mkdir 'más rc'
    echo 'on boot
    setprop order ${order}b
import ../init.rc' >'más rc/1.rc'
    echo 'on boot
    setprop order ${order}c
service which /bin/sh -c "echo second > which"
    override
    oneshot' >'más rc/2.rc'
    echo nonsense >'más rc/2.rc.orig'
    start_init <<'RC'
import "${here}/más rc"
service which /bin/sh -c "echo first > which"
on boot
    setprop order a
    exec_start which
RC
    assert property_is order abc
    assert_equal second "$(<which)"
}

test_triggers_fire_in_order() {
    start_init <<'RC'
on property:order=*
    setprop seen ${order}
on boot
    setprop order ${order},boot
on late-init
    trigger custom
    setprop order ${order},late-init
on custom && property:absent=1
    setprop order wrong
on custom
    setprop order ${order},custom
on init
    setprop order ${order},init
on early-init
    setprop order early-init
on property:a=1 && property:b=2
    setprop both yes
RC
    assert property_is seen early-init,init,late-init,custom,boot
    "$INIT" setprop a 1
    assert property_is both ""
    "$INIT" setprop b 2
    eventually property_is both yes
}

test_commands_on_files() {
    echo untouched >victim
    start_init <<'RC'
on boot
    mkdir folder 0750
    write folder/a "some text"
    copy folder/a folder/b
    chmod 0640 folder/b
    symlink ${here}/victim folder/link
    write folder/link attack
    write ${unset} x
    mkdir gone
    rmdir gone
    rm folder/a
    export GREETING hello
    setrlimit nofile 100 200
    exec -- /bin/sh -c "sleep 0.1; echo $$GREETING `ulimit -n` > said"
    copy said copied
    exec_background -- /bin/sh -c "sleep 0.1; touch late"
    wait late 10
    copy late also-late
RC
    assert_equal "750 640 some text" "$(stat -c %a folder folder/b | xargs) $(<folder/b)"
    assert_equal "b link" "$(ls folder | xargs)"
    assert_equal untouched "$(<victim)"
    assert_equal "hello 100" "$(<copied)"
    assert test -e also-late -a ! -e gone
    assert grep -q '^init.rc:7: write: folder/link: ' log
    assert grep -q '^init.rc:8: property unset is empty' log
}

test_properties_keep_their_rules() {
    start_init <<<'on boot
    setprop ro.fixed first'
    run "$INIT" setprop ro.fixed second
    assert_status 1
    assert_stderr "roe-init: ro.fixed is read-only, and already set"
    "$INIT" setprop persist.kept $'two\nlines'
    "$INIT" setprop persist.other é
    "$INIT" setprop passing value
    assert grep -qxF '[ro.fixed]: [first]' < <("$INIT" getprop)
    stop_init
    start_init <<<''
    assert property_is persist.kept $'two\nlines'
    assert property_is persist.other é
    assert property_is passing ""
}

test_actions_that_trigger_each_other_leave_init_responsive() {
    start_init <<<'on again
    trigger again
    trigger again
on property:go=1
    trigger again'
    "$INIT" setprop go 1
    assert property_is go 1
    stop_init
    assert_status 0
}

run_tests "$@"
