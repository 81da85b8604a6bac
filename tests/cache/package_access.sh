#!/bin/bash
# A security manager's package.access holds for what the cache and an app image have resolved ahead of time.
source "$(dirname "$0")/common.sh"

compile_java classes -XDignore.symbol.file -nowarn "$HERE/fixtures/Restricted.java" 2>/dev/null
mkdir guest && mv 'classes/Restricted$Guest.class' guest
pack app.jar classes
pack guest.jar guest
APP=(-cp "$WORK/app.jar:$WORK/guest.jar" Restricted)

assert_scenes() {
    assert_prints 'accessClassInPackage.sun.misc' -Djava.security.manager "${APP[@]}" use extend guest allowed
    assert_prints 'accessClassInPackage.sun.misc' "${APP[@]}" install use extend guest allowed
    assert_prints 'accessClassInPackage.sun.misc' "${APP[@]}" allowed use install use allowed guest
}

test_with_the_cache_and_then_with_an_image() {
    assert_scenes
    run "$ROE" run "${APP[@]}" use extend guest allowed
    assert "$ROE" compile --filter speed -cp "${APP[1]}"
    run "$ROE" run -verbose:compiler "${APP[@]}"
    assert_stderr_contains generation
    assert_scenes
}

test_with_code_that_is_compiled_before_it_runs() {
    run "$ROEVM" --compile-all "${APP[@]}" guest install use
    assert_stdout_contains 'use: java.security.AccessControlException'
}

run_tests "$@"
