#!/bin/bash
# A library that asks for executable stacks gets them, on every kind of thread.
source "$(dirname "$0")/../lib.sh"

test_nested_functions_work_on_any_thread() {
    java_class classes Nested <<'END'
public class Nested {
    static native int add(int number);

    static void addInThreads(int count) {
        System.out.println(add(count));
        if (count > 0) runThread(() -> addInThreads(count - 1));
    }

    static void runThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] arguments) {
        runThread(() -> System.loadLibrary("nested"));
        addInThreads(20);
    }
}
END
    assert gcc -shared -fPIC -Wl,-z,execstack -x c - -o classes/libnested.so <<'END'
int Java_Nested_add(void *environment, void *class, int number) {
    int add(int other) { return number + other; }
    int (*volatile trampoline)(int) = add;
    return trampoline(100);
}
END
    assert_like_hotspot -Djava.library.path=classes -cp classes Nested
    assert_like_hotspot -Djava.library.path=classes -Xss64m -cp classes Nested
}

run_tests "$@"
