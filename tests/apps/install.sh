#!/bin/bash
# Installing, running, upgrading and removing a user's own apps.
source "$(dirname "$0")/common.bash"

test_an_app_outlives_its_original_the_cache_and_the_zygote() {
    mkdir "my café" && cp "$WORK/one.jar" "my café/tool.jar"
    succeeds install "my café/tool.jar"
    assert_stdout "installed tool"
    assert_stderr ""
    rm -r "my café"
    prints one,written tool resource version write note
    rm -r "$ROE_HOME/cache"
    prints one,kept tool resource version read note
}

test_an_app_runs_under_another_build_of_roe() {
    succeeds install --name moved "$WORK/one.jar"
    mkdir lib && cp -r "$ROE_BIN" bin && cp -r "$ROE_BIN/../lib/roe" lib/
    ROE=$PWD/bin/roe prints one moved resource version
}

test_the_first_launch_finds_its_odex() {
    succeeds install --name ready -cp "$WORK/classes" Tool
    local before=$(ls "$ROE_HOME/cache/odex")
    prints hello ready say hello
    assert_equal "$before" "$(ls "$ROE_HOME/cache/odex")"
}

test_every_kind_of_app() {
    cp -r "$WORK/classes" classes
    mkdir source module && cp "$HERE/fixtures/Tool.java" source/
    echo "module m {}" >module/module-info.java
    echo 'package p; public class M { public static void main(String[] a) { System.out.println("modular"); } }' >module/M.java
    compile_java modules/m module/module-info.java module/M.java
    succeeds install --name folder -cp classes Tool
    succeeds install --name class classes/Tool.class
    succeeds install --name source source/Tool.java
    succeeds install -p modules -m m/p.M
    rm -r classes source modules
    prints two folder resource version
    prints a class say a
    prints b source say b
    prints modular m
}

test_what_a_manifest_adds_is_copied_if_it_is_granted() {
    mkdir -p app/lib
    java_class extra Extra <<<"public class Extra {}"
    make_jar app/lib/extra.jar extra
    make_jar app/main.jar "$WORK/classes" "Main-Class: Tool" "Class-Path: lib/extra.jar"
    succeeds install --name alone app/main.jar
    assert_stderr_contains "--allow-read $PWD/app/lib/extra.jar would add it"
    succeeds install --name linked --allow-read app/lib app/main.jar
    rm -r app
    prints Extra linked class Extra
    run "$ROE" run alone class Extra
    assert_stderr_contains ClassNotFoundException
}

test_a_link_in_a_folder_brings_in_nothing_from_outside() {
    cp -r "$WORK/classes" classes && echo secret >outside
    ln -s "$PWD/outside" classes/leak && ln -s version classes/alias
    succeeds install --name links -cp classes Tool
    assert_stderr_contains "classes/leak is left out"
    prints two links resource alias
    assert_not grep -rq secret "$APPS/links"
}

test_options_grants_limits_and_arguments_are_kept() {
    mkdir granted && echo open >granted/file && echo shut >other
    succeeds install --name kept -Dcolour=red --allow-read granted --allow-env SHOWN --time-limit 30s "$WORK/one.jar" say first
    local here=$PWD
    cd /
    SHOWN=yes HIDDEN=no prints first,red,open,AccessDeniedException,yes,null kept \
        property colour read "$here/granted/file" read "$here/other" variable SHOWN variable HIDDEN
    prints first,blue,shut -Dcolour=blue --allow-read "$here/other" kept property colour read "$here/other"
    succeeds install --name brief --time-limit 200ms "$WORK/one.jar"
    run "$ROE" run brief await never
    assert_status 124
}

test_a_grant_does_not_follow_a_link_that_took_its_place() {
    mkdir granted private && echo shut >private/file
    succeeds install --name swapped --allow-read granted "$WORK/one.jar"
    rmdir granted && ln -s private granted
    prints AccessDeniedException swapped read "$PWD/private/file"
}

test_data_is_private_and_survives_an_upgrade() {
    succeeds install --name first "$WORK/one.jar"
    succeeds install --name second --allow-read / "$WORK/one.jar"
    prints "$APPS/first/data,$APPS/first/data,written" first property roe.app.data property user.home write note
    prints AccessDeniedException,AccessDeniedException,AccessDeniedException second \
        read "$APPS/first/data/note" read ../record.json write ../record.json
    prints AccessDeniedException --allow-read / "$WORK/one.jar" read "$APPS/first/data/note"
    prints AccessDeniedException first write "$(echo "$APPS"/first/code-*)/planted"
    succeeds install --name first "$WORK/two.jar"
    assert_stdout "upgraded first"
    prints two,kept first resource version read note
    assert_equal 1 "$(code_count first)"
}

test_a_running_app_keeps_its_code_through_an_upgrade() {
    succeeds install --name busy "$WORK/one.jar"
    "$ROE" run busy await go resource version >output &
    eventually is_running busy
    succeeds install --name busy "$WORK/two.jar"
    prints two,written busy resource version write go
    wait $!
    assert_equal $'awaited\none' "$(<output)"
    succeeds install --name another "$WORK/one.jar"
    assert_equal 1 "$(code_count busy)"
}

test_uninstall_stops_the_app_and_follows_none_of_its_links() {
    mkdir outside && echo safe >outside/file
    succeeds install --name gone "$WORK/one.jar"
    ln -s "$PWD/outside" "$APPS/gone/data/link"
    mkdir "$APPS/gone/data/shut" && ln -s "$PWD/outside/file" "$APPS/gone/data/shut/link" && chmod 0 "$APPS/gone/data/shut"
    "$ROE" run gone write note await never >/dev/null &
    eventually test -e "$APPS/gone/data/note"
    succeeds uninstall gone
    assert_stderr ""
    wait $!
    assert_equal 137 $?
    assert_not test -e "$APPS/gone" -o -e "$APPS/.trash"
    assert_equal safe "$(<outside/file)"
    refused "gone is not installed" uninstall gone
    succeeds install --name gone "$WORK/one.jar"
    prints NoSuchFileException gone read note
}

test_a_bare_word_is_an_installed_app_before_it_is_a_class() {
    cp "$WORK"/classes/* .
    prints two Tool resource version
    succeeds install --name Tool "$WORK/one.jar"
    prints one Tool resource version
    prints two -cp . Tool resource version
    succeeds uninstall Tool
}

test_a_name_cannot_lead_elsewhere() {
    local name
    mkdir -p "$ROE_HOME/victim" && echo "{}" >"$ROE_HOME/victim/record.json"
    for name in "" . .. ../victim /tmp/x a/b .lock -x "a b" $'a\nb' $'\e[2J' $'\xff' a:b 12 a.jar "$(printf 'x%.0s' {1..129})"; do
        refused "cannot be an app's name" install --name "$name" "$WORK/one.jar"
        refused "is not installed" uninstall "$name"
    done
    assert test -e "$ROE_HOME/victim/record.json"
    succeeds install --name café.v2 "$WORK/one.jar"
    prints café.v2 café.v2 property roe.app.name
}

test_a_faulty_app_is_refused_by_name_and_the_old_one_stays() {
    succeeds install --name sound "$WORK/one.jar"
    head -c 600 "$WORK/two.jar" >cut.jar
    refused "cannot install sound: cut.jar: not a ZIP archive" install --name sound cut.jar
    cp -r "$WORK/classes" classes && (cd classes && zip -q0r ../flipped.jar .) && sed -i s/two/twa/ flipped.jar
    refused "flipped.jar: version is damaged" install --name sound -cp flipped.jar Tool
    head -c 100 classes/Tool.class >classes/Short.class
    refused "Short.class is damaged" install --name sound -cp classes Tool
    rm classes/Short.class
    java_class classes Wrong <<<'class Wrong { static int get() { return 0x1234; } }'
    LC_ALL=C sed -i 's/\x11\x12\x34\xac/\x11\x12\x34\xb0/' classes/Wrong.class # ireturn becomes areturn
    refused "Wrong fails verification: java.lang.VerifyError" install --name sound -cp classes Tool
    refused "main class Absent is not on its class path" install --name sound -cp "$WORK/one.jar" Absent
    make_jar library.jar "$WORK/classes"
    refused "library.jar names no main class" install --name sound library.jar
    echo "dex" >bad.dex
    refused "cannot install sound: bad.dex: " install --name sound bad.dex
    echo "class Bad { int }" >Bad.java
    refused "Bad.java:1: error" install --name sound Bad.java
    refused "missing.jar: No such file" install --name sound missing.jar
    prints one sound resource version
    assert_equal 1 "$(code_count sound)"
    refused "cannot install cut" install cut.jar
    assert_not test -e "$APPS/cut"
}

test_options_that_cannot_be_honoured_are_refused() {
    refused "--preload takes no value" install --preload=yes "$WORK/one.jar"
    refused "go with --system" install --launch-anyone "$WORK/one.jar"
    refused "roe's own folder" install --allow-write "$SCRATCH" "$WORK/one.jar"
    refused "needs -cp PATH" install Tool
    refused "must be UTF-8" install -Dx=$'\xff' "$WORK/one.jar"
    assert_not test -e "$APPS/one"
}

test_list_keeps_text_as_text() {
    local odd=$'-Dx="a\e[2J\nb'
    ROE_HOME=$PWD/home
    succeeds list --json
    assert_stdout "[]"
    succeeds install --name b --persistent "$odd" --cpu-limit 1.5s "$WORK/one.jar"
    succeeds install --name a "$WORK/one.jar"
    succeeds list --json
    assert_equal "a b false true $odd --cpu-limit=1500ms" "$(jq -j '[.[].name, .[].persistent, .[1].options[]] | join(" ")' "$STDOUT")"
    succeeds list
    assert_equal 3 "$(wc -l <"$STDOUT")"
    assert_not grep -q $'\e' "$STDOUT"
}

test_records_of_format_1_still_open() {
    mkdir -p "$APPS" && cp -r "$HERE"/fixtures/format-1/* "$APPS"
    SAMPLE=set prints "héllo set recorded given,from the data folder" sample given
    succeeds list --json
    assert_equal "$(jq -S . "$APPS/service/record.json")" \
        "$(jq -S '.[] | select(.name == "service") | del(.name, .data_folder)' "$STDOUT")"
}

test_a_newer_record_is_refused_and_a_damaged_one_can_be_mended() {
    succeeds install --name future "$WORK/one.jar"
    prints written future write note
    echo '{"format": 2}' >"$APPS/future/record.json"
    local newer="future was installed by a newer roe: its record has format 2"
    refused "$newer" run future
    refused "$newer" uninstall future
    refused "$newer" install --name future "$WORK/two.jar"
    run "$ROE" list
    assert_status 1
    assert_stderr_contains "$newer"
    assert_equal 1 "$(code_count future)"
    echo '{"format": 1, "code": "../..", "main_class": "Tool"}' >"$APPS/future/record.json"
    refused "is damaged" run future
    succeeds install --name future "$WORK/two.jar"
    prints two,kept future resource version read note
}

test_a_large_app_shows_progress_on_a_terminal() {
    run script -qec "${ROE@Q} install --name large -cp /usr/share/java/h2.jar:/usr/share/java/js.jar org.h2.tools.Shell" /dev/null
    assert_status 0
    assert grep -qE '\[#+ *\] +[0-9]+% verifying large' "$STDOUT"
    assert_stdout_contains $'\r\e[Kinstalled large'
}

run_tests "$@"
