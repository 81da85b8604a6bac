#!/bin/bash
# Android's classes, who sees them, and dalvikvm's options. fixtures/NAME.java prints fixtures/NAME.expected.
source "$(dirname "$0")/../lib.sh"

compile_java classes -encoding UTF-8 -nowarn -cp "$ROE_BIN/../lib/roe/android-classes" "$HERE"/fixtures/*.java
mkdir plugin && mv classes/Plugin.class plugin && printf "a note" >plugin/note.txt
"$ROE" dex --output app.dex classes && "$ROE" dex --output plugin.dex plugin && "$ROE" dex --output plugin.apk plugin &&
    smali assemble --api 28 --output shapes.dex "$HERE/fixtures/shapes" || exit
CLASS_PATH=$WORK/app.dex

# assert_prints_expected NAME COMMAND...
assert_prints_expected() {
    run "${@:2}" -cp "$CLASS_PATH" "$1"
    assert_status 0
    assert_same_files "$HERE/fixtures/$1.expected" "$STDOUT"
}

assert_expected_everywhere() {
    assert_prints_expected "$1" "$ROEVM" --compile-all --check-ir
    assert_prints_expected "$1" "$ROE" run --allow-write .
}

test_system_annotations() { CLASS_PATH+=":$WORK/shapes.dex" assert_expected_everywhere Reflection; }
test_loopers() { assert_expected_everywhere Loopers; }
test_system_calls_and_the_vm() { assert_expected_everywhere Platform; }
test_local_sockets() { assert_prints_expected Sockets "$ROEVM"; }

test_utilities_json_and_xml() {
    assert_expected_everywhere Utilities
    assert "$ROE" compile -cp "$CLASS_PATH"
    assert_prints_expected Utilities "$ROE" run -verbose:compiler
    assert_stderr_contains "compiled methods"
    ROE_HOME=/dev/null/home assert_prints_expected Utilities "$ROEVM"
}

test_loaders() {
    cp "$WORK"/{plugin.dex,plugin.apk,shapes.dex} .
    assert_expected_everywhere Loaders
    assert_prints_expected Loaders "$ROEVM" --gc-stress
}

test_the_sandbox_judges_system_calls() {
    run "$ROE" run -cp "$CLASS_PATH" Platform
    assert_stderr_contains "mkdir failed: EACCES"
}

test_log_goes_to_standard_error() {
    run "$ROE" run -Dlog.tag.Quiet=WARN -cp "$CLASS_PATH" Logging
    assert_stdout "false true"
    assert_stderr $'D/Tag: two\nD/Tag: lines\nE/Quiet: shown\nE/Quiet: java.lang.Error: cause'
}

test_only_dex_apps_see_them() {
    local names=(android.os.Build dalvik.system.DexFile org.json.JSONObject org.xmlpull.v1.XmlPullParser) path
    (cd "$WORK/classes" && zip --quiet "$OLDPWD/app.jar" Detect.class)
    for path in "$WORK/classes" app.jar; do
        run "$ROE" run -cp "$path" Detect "${names[@]}"
        assert_stdout $'absent\nabsent\nabsent\nabsent'
    done
    run "$ROE" run -cp "$CLASS_PATH" Detect "${names[@]}" android.app.Activity
    assert_stdout $'roe\nroe\nroe\nroe\nabsent'
}

test_the_apps_own_copy_wins() {
    java_class own Log <<<'package android.util; public class Log {}'
    assert "$ROE" dex --output own.dex own
    for own in own own.dex; do
        run "$ROE" run -cp "$CLASS_PATH:$own" Detect android.util.Log android.util.Pair
        assert_stdout $'app\nroe'
    done
}

test_an_app_that_needs_the_ui_is_told() {
    printf '.class public LScreen;\n.super Landroid/app/Activity;\n' >Screen.smali
    assert smali assemble --output classes.dex Screen.smali
    assert "$ROE" dex --output classes2.dex "$WORK/classes/Detect.class"
    zip --quiet app.apk classes{,2}.dex
    run "$ROE" install app.apk
    assert_stderr_contains "needs Android's UI and Binder"
    run "$ROE" run app.apk
    assert_status 1
    assert_stderr_contains "needs Android's UI and Binder"
    run "$ROE" run -cp app.apk Screen
    assert_status 1
    assert_stderr_contains "android/app/Activity (it is part of Android's UI, which roe does not have)"
}

test_options_of_dalvikvm() {
    run "$ROEVM" -Xbootclasspath:/system/framework/core.jar -Ximage:/system/framework/boot.art -Xusejit:true -Xgc:CMS \
        -Xcompiler-option --compiler-filter=speed -Xverify:none -Xdexopt:all -Xnorelocate -Xjitthreshold:100 \
        -XX:HeapGrowthLimit=32m -Xms4m -Xmx256m -Xss1m -XX:HeapMinFree=512k -XX:HeapTargetUtilization=0.75 \
        -XX:+DisableExplicitGC -showversion -classpath "$CLASS_PATH" Detect
    assert_status 0
    assert test "$(<"$STDOUT")" -le 32
    assert_stderr_contains "-Xbootclasspath: is ignored"
    run "$ROEVM" -verbose:jni,class -Xusejit:false -verbose:compiler -cp "$CLASS_PATH" Detect
    assert_stdout_contains "Detect source:"
    assert_stderr_contains "the options or the class path rule it out"
    run "$ROEVM" -help
    assert_status 0
    assert_stdout_contains "roevm [OPTION...]"
    for wrong in -XX:HeapGrowthLimit=lots -verbose:gc,nothing -Xdexopt:some -Xusejit:maybe; do
        run "$ROEVM" $wrong -cp "$CLASS_PATH" Detect
        assert_status 125
    done
}

run_tests "$@"
