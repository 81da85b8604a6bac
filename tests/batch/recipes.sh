#!/bin/bash
# The recipes of docs/recipes.md work as they are printed.
source "$(dirname "$0")/common.bash"
export PATH=$ROE_BIN:$PATH TMPDIR=$WORK

# run_recipe HEADING: runs the first block of shell below it.
run_recipe() {
    awk -v heading="## $1" '$0 == heading { found = 1 } inside && /^```/ { exit } inside; found && /^```sh/ { inside = 1 }' \
        "$ROOT/docs/recipes.md" >recipe
    assert test -s recipe
    TIMEOUT=120 run sh recipe
}

test_grading() {
    mkdir submission tests
    cat >submission/Main.java <<'END'
public class Main {
    public static void main(String[] arguments) throws Exception {
        int digit = System.in.read() - '0';
        for (long end = System.nanoTime() + 20_000_000_000L; digit == 9 && System.nanoTime() < end;) continue;
        if (digit == 8) new java.io.FileInputStream("tests/peek.out").transferTo(System.out);
        System.out.println(digit * 2);
    }
}
END
    add_test() { echo "$2" >"tests/$1.in" && echo "$3" >"tests/$1.out"; }
    add_test 007 2 4 && add_test 'a "quoted" é' 3 6 && add_test mistaken 4 9 && add_test peek 8 16 && add_test slow 9 18
    sed -i 's/$/\r/' tests/007.out
    run_recipe "Grade a submission"
    assert_status 0
    assert_stdout $'007: ok\na "quoted" é: ok\nmistaken: wrong-answer\npeek: exception\nslow: cpu-limit'
    echo "class Main {" >submission/Main.java
    run_recipe "Grade a submission"
    assert_status 1
    assert_stdout "does not compile"
}

test_sharding_on_this_machine_alone() {
    export PARALLEL_HOME=$PWD/parallel
    mkdir parallel output
    echo : >hosts
    seq 250 | jq -c --arg jar "$JOB_JAR" '{id: ., run: [$jar, "echo", "\(.)"], stdout: "output/\(.)"}' >jobs.jsonl
    run_recipe "Shard a batch across hosts"
    assert_equal "250 ok" "$(xargs <"$STDOUT")"
    assert_equal "$(seq 250)" "$(jq .id reports.jsonl | sort -n)"
    assert_equal "$(seq 250)" "$(sort -n output/*)"
}
run_tests "$@"
