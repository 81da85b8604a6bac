#!/bin/bash
# The map from which perf takes the names of compiled methods.
source "$(dirname "$0")/../lib.sh"
java_class classes Named <<'END'
public class Named {
    static int count(int n) { return n == 0 ? 0 : count(n - 1) + 1; }

    public static void main(String[] args) {
        System.out.println(ProcessHandle.current().pid() + count(100) - 100);
        if (args.length > 0) Runtime.getRuntime().halt(0);
    }
}
END

# check_map ROEVM_ARGUMENT...
check_map() {
    run "$ROEVM" --compile-all -cp "$WORK/classes" "$@"
    assert_status 0
    mv "/tmp/perf-$(<"$STDOUT").map" map
    assert grep -qE '^0x[0-9a-f]{16} 0x[0-9a-f]{16} int Named.count\(int\)$' map
    assert_equal "" "$(grep -vE '^0x[0-9a-f]{16} 0x[0-9a-f]{16} .+' map)"
}

test_the_map_is_written_as_code_is_compiled() {
    check_map --perf-map Named
}

test_the_map_is_written_at_either_kind_of_exit() {
    check_map -XX:+DumpPerfMapAtExit Named
    check_map -XX:+DumpPerfMapAtExit Named halt
}

run_tests "$@"
