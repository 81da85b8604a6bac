#!/bin/bash
# Children of one zygote are as fresh as separate VMs: their own randomness and surroundings, and nothing left over.
source "$(dirname "$0")/../lib.sh"

CHILDREN=${CHILDREN:-200}
LOCALES=(de_DE fr_CA ja_JP tr_TR en_GB)
ZONES=(Europe/Berlin America/Sao_Paulo Asia/Tokyo)
compile_java classes "$HERE/fixtures/Child.java"

# launch_child INDEX: leaves what it printed in INDEX.out, and what it should have seen in INDEX.expected.
launch_child() {
    local folder="$WORK/child $1" locale=${LOCALES[$1 % 5]} zone=${ZONES[$1 % 3]} odd=null options=()
    (($1 % 2)) && odd=yes options=(-Dodd=yes)
    mkdir "$folder" && cd "$folder" && echo "name$1" >name
    TZ=$zone timeout 60 "$ROE" run --allow-read . -Dindex="$1" "${options[@]}" -Duser.language="${locale%_*}" \
        -Duser.country="${locale#*_}" -cp "$WORK/classes" Child >"$WORK/$1.out" 2>&1
    cat >"$WORK/$1.expected" <<END
folder $folder $folder $folder name$1
properties $1 $odd
locale $locale $locale
zone $zone $zone $zone
END
}
in_parallel launch_child $(seq "$CHILDREN")

test_no_random_value_is_shared() {
    for source in Math StrictMath Random ThreadLocalRandom SplittableRandom SecureRandom SHA1PRNG DRBG UUID; do
        assert_equal "$CHILDREN" "$(grep -h "^random $source " "$WORK"/*.out | sort -u | wc -l)" "distinct values of $source"
    done
}

test_each_sees_its_own_caller() {
    for index in $(seq "$CHILDREN"); do
        assert_same_files "$WORK/$index.expected" <(grep -vE '^(random|charset|traces) ' "$WORK/$index.out")
    done
}

test_no_state_is_carried_over() {
    assert_equal "$CHILDREN" "$(cat "$WORK"/*.out | grep -cx "traces 0 null null null main Thread-0")" "fresh children"
}

test_locale_follows_the_environment() {
    echo name >name
    for setting in LANG=C.UTF-8 LANG=C LANG= LC_ALL=POSIX LANG=de_DE.UTF-8 LANG=C.UTF-8; do
        run env "$setting" "${HOTSPOT[@]}" -cp "$WORK/classes" Child
        grep -v ^random "$STDOUT" >expected
        run env "$setting" "$ROE" run --allow-read . -cp "$WORK/classes" Child
        assert_status 0
        assert_same_files expected <(grep -v ^random "$STDOUT")
    done
}

run_tests "$@"
