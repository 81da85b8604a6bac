# What the tests of app zygotes share: $WARM and $UNFIT, the jars of the fixtures.
source "$(dirname "$0")/../lib.sh"
source "$HERE/../apps/assertions.bash"

compile_java classes "$HERE"/fixtures/*.java
seq 2000 >classes/numbers
make_jar warm.jar classes "Main-Class: Warm"
make_jar unfit.jar classes "Main-Class: Unfit"
WARM=$WORK/warm.jar UNFIT=$WORK/unfit.jar
gcc -shared -fPIC -D_GNU_SOURCE -I"$JDK/include" -I"$JDK/include/linux" "$HERE/fixtures/unfit.c" -o libunfit.so
NATIVE=(--allow-read "$WORK/libunfit.so" "-Dlibrary=$WORK/libunfit.so")

zygotes_of() {
    "$ROE" ps --json | jq --arg name "$1" '.[] | select(.zygote and .name == $name) | .pid'
}

is_gone() {
    [[ ! -e /proc/$1 ]]
}
