#!/bin/bash
# App images: they get made, they get used, and a run that has one does what `java` does.
source "$(dirname "$0")/common.sh"

compile_java steps "$HERE"/fixtures/steps/{*,shop/*,shop/extra/*}.java
java_classes other 'public class Part { long wide = -1; int number = 2; public String toString() { return "other " + number; } }'
java_classes split 'package shop; public class Cart { public int total() { return 7; } }'
java_class plug-in PlugIn -cp steps <<<'public class PlugIn { public String toString() { return Steps.Host.show(new Part()); } }'
VERSIONED='Manifest-Version: 1.0\nMain-Class: Steps\nImplementation-Version: 3.1\n'
EVERYTHING=(work first second failing cart coupon part whole)
GRANTS=(--allow-read .)

# new_app [MANIFEST]: app.jar, with contents and so a cache entry of its own.
new_app() {
    cp -r "$WORK/steps" contents && echo "$PWD" >contents/origin
    pack app.jar contents "${1:-$VERSIONED}"
}

# train ARGUMENT...: one run, and an image of it.
train() {
    run "$ROE" run "${GRANTS[@]}" "$@"
    assert_status 0
    run "$ROE" compile
    assert_status 0
    assert_stderr ""
}

# image_of ARGUMENT...: what a run says of its app image.
image_of() {
    "$ROE" run "${GRANTS[@]}" -verbose:compiler "$@" 2>&1 </dev/null | sed -n 's/^\[app image\] //p'
}

has_image() { [[ $(image_of "$@") == *generation* ]]; }

# assert_same_with_image ARGUMENT...
assert_same_with_image() {
    assert has_image "$@"
    assert_like_hotspot "$@"
}

has_runs_or_images() { (($(count_files .run) + $(count_files .image) > 0)); }

# How soon it finishes depends on the machine's load.
test_a_job_starts_unasked() {
    new_app
    "$ROE" compile && rm -f "$STORE"/*.image
    assert_equal "not used: there is none" "$(image_of app.jar work)"
    eventually has_runs_or_images
    "$ROE" compile
    assert has_image app.jar
}

test_roevm_records_and_uses_it() {
    new_app
    run "$ROEVM" -jar app.jar work
    run "$ROE" compile app.jar
    assert_status 0
    run "$ROEVM" -verbose:compiler -jar app.jar work
    assert_stderr_contains "speed-profile, generation 1"
}

test_none_for_a_run_that_would_not_gain() {
    new_app
    train app.jar
    assert_equal "not used: there is none" "$(image_of app.jar)"
}

test_initialisers_run_in_each_launch_in_its_own_order() {
    new_app
    train app.jar "${EVERYTHING[@]}"
    assert_same_with_image -jar app.jar second first work
    assert_same_with_image -Dvalue=x -jar app.jar first failing failing second interned source
}

test_assertions() {
    new_app
    train app.jar work assert
    assert_same_with_image -ea -jar app.jar assert
    assert_stdout "assert: AssertionError"
}

test_statics_survive_collections() {
    new_app
    train app.jar work collect
    run "$ROE" run --gc-stress --check-heap -verbose:compiler app.jar collect second
    assert_stderr_contains generation
    assert_stdout_contains "collect: 10"
}

test_packages() {
    new_app
    train app.jar "${EVERYTHING[@]}"
    assert_same_with_image -jar app.jar version coupon defined listed
    assert_stdout_contains "version: 3.1"
}

test_package_that_is_seen_before_it_is_defined() {
    new_app
    train app.jar work defined coupon
    assert_same_with_image -jar app.jar defined listed coupon defined listed
    assert_stdout_contains "defined: false"
}

test_folder_that_shadows_a_class() {
    new_app
    train -cp app.jar Steps "${EVERYTHING[@]}"
    assert_like_hotspot -cp "$WORK/other:app.jar" Steps part whole
    assert_stdout_contains "other 2"
    assert_same_with_image -cp "app.jar:$WORK/other" Steps part whole
}

test_package_split_between_jars() {
    new_app
    pack first.jar "$WORK/split" 'Manifest-Version: 1.0\nImplementation-Version: 9\n'
    train -cp first.jar:app.jar Steps "${EVERYTHING[@]}"
    assert_same_with_image -cp first.jar:app.jar Steps cart version
    assert_stdout_contains "version: 9"
}

test_defining_a_class_that_the_image_has() {
    new_app
    cp "$WORK/other/Part.class" .
    train app.jar "${EVERYTHING[@]}"
    assert_same_with_image -jar app.jar work define part whole work
    assert_stdout_contains "whole: whole of 2"
}

test_defining_a_class_that_the_run_has_used() {
    new_app
    cp "$WORK/other/Part.class" .
    local use
    for use in part whole by-name; do
        "$ROE" compile && rm -f "$STORE"/*.image
        "$ROE" compile --filter speed app.jar
        run "$ROE" run --allow-read . -verbose:compiler app.jar $use define part
        assert_stderr_contains "speed, generation 0"
        assert_stdout_contains "define: LinkageError"
    done
}

test_class_that_a_run_has_tried_to_define_is_left_out() {
    new_app
    cp "$WORK/other/Part.class" .
    train app.jar work literal define part
    assert_same_with_image -jar app.jar literal define part
    assert_stdout_contains "define: LinkageError"
}

test_loader_constraints_count_the_classes_in_the_image() {
    new_app
    cp "$WORK/other/Part.class" "$WORK/plug-in/PlugIn.class" .
    train app.jar "${EVERYTHING[@]}"
    assert_same_with_image -jar app.jar part plug-in
    assert_stdout_contains "plug-in: LinkageError"
}

test_options_that_rule_it_out() {
    new_app
    train app.jar "${EVERYTHING[@]}"
    local option
    for option in -Xint -Xshare:off -verbose:class -Dline.separator=$'\n\n' -Djdk.util.jar.version=9; do
        assert_not has_image "$option" app.jar
    done
    run "$ROE" run -verbose:class app.jar cart
    assert_stdout_contains "shop.Cart source:"
}

test_class_that_an_option_has_loaded_already() {
    new_app
    train app.jar work charset
    assert_equal "not used: one of its classes is loaded already" "$(image_of -Dfile.encoding=ISO-8859-2 app.jar)"
    assert_like_hotspot -Dfile.encoding=ISO-8859-2 -jar app.jar charset work
}

test_string_that_a_run_interns_before_its_literal() {
    new_app
    train app.jar own-literal work
    assert_same_with_image -jar app.jar own-literal work
    assert_stdout_contains "own-literal: true"
}

test_literals_that_a_launch_needs_too() {
    new_app
    train app.jar work names
    assert_same_with_image -jar app.jar names
    local locale=(-Duser.language=fy -Duser.country=NL)
    train "${locale[@]}" app.jar
    assert_same_with_image "${locale[@]}" -jar app.jar names
}

test_batch_uses_it() {
    new_app
    echo '{"id": "a", "run": ["-verbose:compiler", "app.jar", "work"], "stderr": "log"}' >jobs
    "$ROE" batch jobs && "$ROE" compile && "$ROE" batch jobs
    assert grep -q "generation 1" log
}

test_run_that_never_ends_is_recorded() {
    new_app
    "$ROE" compile && rm -f "$STORE"/*.image
    "$ROE" run --time-limit 60s app.jar serve >/dev/null &
    TIMEOUT=60 run bash -c "until $ROE compile && compgen -G '$STORE/*.image'; do sleep 0.3; done"
    kill -KILL $!
    assert_status 0
}

test_class_path_with_no_jar() {
    cp -r "$WORK/steps" classes
    train -cp classes Steps library
    assert_same_with_image -cp classes Steps library work
    cp -r classes elsewhere
    assert_not has_image -cp elsewhere Steps
}

test_jdk_tool_has_one_image_for_all_folders() {
    mkdir elsewhere
    train com.sun.tools.javap.Main -version
    cd elsewhere && assert_same_with_image com.sun.tools.javap.Main -version
}

test_later_runs_add_to_it_until_nothing_is_new() {
    new_app
    train app.jar work
    local first=$(image_of app.jar) round
    train app.jar work library
    assert_not test "$first" = "$(image_of app.jar)"
    for round in 1 2; do train app.jar work library; done
    local settled=$(image_of app.jar)
    train app.jar work library
    assert_equal "$settled" "$(image_of app.jar)"
}

# deoptimizations_of ARGUMENT...
deoptimizations_of() { "$ROE" run -verbose:compiler "$@" 2>&1 </dev/null | grep deoptimising; }

test_failed_speculation_is_absent_from_the_next_image() {
    compile_java guesses "$HERE/fixtures/Guesses.java"
    pack app.jar guesses 'Manifest-Version: 1.0\nMain-Class: Guesses\n'
    "$ROE" compile --filter speed app.jar
    local guess
    for guess in hoisted handler library; do
        assert test -n "$(deoptimizations_of app.jar $guess)"
        "$ROE" compile
        train app.jar $guess
        assert_equal "" "$(deoptimizations_of app.jar $guess)"
        assert_same_with_image -jar app.jar $guess
    done
}

test_filters() {
    new_app
    run "$ROE" compile --filter speed app.jar
    assert_status 0
    assert_same_with_image -cp app.jar Steps "${EVERYTHING[@]}"
    train app.jar work library
    assert grep -q '^speed,' <<<"$(image_of app.jar)"
    run "$ROE" compile --filter=verify -cp app.jar
    assert grep -q '^verify,.* 0 compiled' <<<"$(image_of app.jar)"
    run "$ROE" compile --filter speed-profile app.jar
    assert grep -q '^speed-profile,' <<<"$(image_of app.jar)"
}

test_installed_app() {
    new_app
    run "$ROE" install --name stepper app.jar
    run "$ROE" run stepper work
    run "$ROE" compile stepper
    assert_status 0
    assert has_image stepper
}

test_wrong_command_lines() {
    run "$ROE" compile --filter fast app.jar
    assert_status 125
    assert_stderr "roe: --filter is verify, speed-profile or speed, not fast"
    run "$ROE" compile --filter speed
    assert_stderr "roe: --filter needs an APP, or -cp PATH"
    run "$ROE" compile missing.jar
    assert_status 125
    assert_stderr_contains missing.jar
    run "$ROE" compile steper
    assert_status 125
    assert_stderr "roe: there is no installed app or class named steper"
    run "$ROE" compile -version
    assert_status 125
    assert_stderr "roe: no app or main class was given"
}

# background_job RUN_FILE...: hands them to a job as a supervisor does. See RunRecord.
background_job() {
    local file size
    for file; do
        size=$(stat --format=%s "$file")
        { basename "$file" .0.run | tr -d '\n' && cat /dev/zero; } | head --bytes=88
        printf "$(printf '\\x%02x' $((size & 255)) $((size >> 8 & 255)) $((size >> 16)) 0)" && cat "$file"
    done | "$ROE_BIN/../lib/roe/roe-image-job" confined "$ROE_HOME/cache" "$JDK" 1 "" ""
}

test_crowd_of_apps_that_ran_once_gets_no_images() {
    "$ROE" compile && rm -f "$STORE"/*.image
    local number
    for number in 1 2 3 4 5; do
        cp -r "$WORK/steps" "submission$number" && "$ROEVM" -cp "submission$number" Steps library >/dev/null
    done
    mkdir runs && mv "$STORE"/*.run runs
    local runs=(runs/*)
    assert background_job "${runs[@]}"
    assert_equal "5 0" "$(count_files .run) $(count_files .image)"
    assert background_job "${runs[0]}"
    assert_equal "4 1" "$(count_files .run) $(count_files .image)"
    rm "$STORE"/*.run
}

test_damaged_image_is_made_again() {
    new_app
    "$ROE" compile && rm -f "$STORE"/*.image
    train app.jar work
    chmod u+w "$STORE"/*.image && truncate --size=5000 "$STORE"/*.image
    assert_like_hotspot -jar app.jar work
    "$ROE" compile
    assert_same_with_image -jar app.jar work
}

# damage FILE SEED: overwrites some bytes, and leaves the time that a stored file of its size has.
damage() {
    local size=$(stat --format=%s "$1") count
    RANDOM=$2
    chmod u+w "$1"
    for count in {1..12}; do
        printf "\\x$(printf %x $((RANDOM % 256)))" |
            dd of="$1" bs=1 seek=$(((RANDOM * 32768 + RANDOM) % size)) conv=notrunc status=none
    done
    touch --date=@$((315360000 + 2 * size)) "$1"
}

test_any_profile_gives_a_right_image() {
    new_app
    "$ROE" compile
    assert_equal 0 "$(count_files .run)"
    run "$ROEVM" -jar app.jar "${EVERYTHING[@]}"
    local expected=$(<"$STDOUT") runs=("$STORE"/*.run) seed
    # A slow run also sends a profile when its JIT falls idle.
    assert mv "${runs[-1]}" profile
    rm -f "${runs[@]}"
    for seed in 1 2 3 4 5 6; do
        rm -f "$STORE"/*.image
        cp profile "$runs" && damage "$runs" $seed
        run "$ROE" compile
        assert_status 0
        run "$ROE" run -verbose:compiler app.jar "${EVERYTHING[@]}"
        assert_stderr_contains generation
        assert_stdout "$expected"
        "$ROE" compile
    done
}

run_tests "$@"
