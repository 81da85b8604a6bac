#!/bin/bash
# Code from smali that breaks one rule each, as the VM and `roe dump --verify` meet it. tests/unit/verifier_test.c has
# each rule's finer points, and the code that smali will not assemble.
source "$(dirname "$0")/../lib.sh"

O='Ljava/lang/Object;' S='Ljava/lang/String;' H='Ljava/lang/invoke/MethodHandle;'
NEW="new-instance v0, $O" INIT="invoke-direct {v0}, $O-><init>()V" TEXT='const-string v0, "s"' ZERO='const/4 v0, 0'
INTS="const/4 v1, 1|new-array v0, v1, [I" CALL="invoke-static {}, Ljava/lang/System;->nanoTime()J"
HANDLE="const-method-handle v0, invoke-static@Ljava/lang/System;->gc()V"

# Part of the error # the body of a static void method, which has 4 registers
UNVERIFIABLE=(
    "v4 is not among#const/4 v4, 0"
    "runs off the end#nop|end"
    "no instruction starts#goto :data|:data|.array-data 1|1t|.end array-data"
    "keys do not ascend#$ZERO|sparse-switch v0, :data|:a|return-void|:data|.sparse-switch|1 -> :a|1 -> :a|.end sparse-switch"
    "no usable value#neg-int v0, v1"
    "float, not int#$ZERO|int-to-float v0, v0|neg-int v0, v0"
    "not the second half#const-wide/16 v0, 0|const/4 v1, 0|neg-long v0, v0"
    "not a reference#const/4 v0, 1|monitor-enter v0"
    "String, not int#$TEXT|const/4 v1, 1|if-eq v1, v0, :a|:a"
    "the method returns void#$ZERO|return v0"
    "not a reference type#$ZERO|check-cast v0, I"
    "is not a class#new-instance v0, [I"
    "is not an array#$ZERO|new-array v0, v0, $S"
    "String, not an array#$TEXT|array-length v0, v0"
    "instruction's kind#$INTS|aget-byte v0, v0, v1"
    "instruction's kind#$INTS|fill-array-data v0, :data|return-void|:data|.array-data 2|1s|.end array-data"
    "one kind of array#$INTS|if-eqz v1, :a|new-array v0, v1, [F|:a|aput v1, v0, v1"
    "neither ints nor references#const-wide/16 v0, 0|filled-new-array {v0, v1}, [J"
    "the field is int#sget-object v0, Ljava/lang/Integer;->SIZE:I"
    "not java.io.PrintStream#$TEXT|sput-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;"
    "passes 0 argument words#invoke-virtual {}, $S->length()I"
    "does not go on in v1#const-wide/16 v0, 0|invoke-static {v0, v0}, $S->valueOf(J)$S"
    "cannot be called this way#invoke-static {}, $S-><clinit>()V"
    "does not directly follow#$CALL|nop|move-result-wide v0"
    "the result is long#$CALL|move-result v0"
    "no polymorphic methods#$TEXT|invoke-polymorphic {v0}, $S->length()I, ()I"
    "not a supertype#$ZERO|invoke-super {v0}, $S->length()I"
    "holds an uninitialized object#$NEW|invoke-virtual {v0}, $O->hashCode()I"
    "not an uninitialized object#$NEW|$INIT|$INIT"
    "cannot initialize#$NEW|invoke-direct {v0}, $S-><init>()V"
    "without an exception#move-exception v0"
    "is not a Throwable#:a|$CALL|:b|.catch $S {:a .. :b} :b"
    "not java.lang.Throwable#$TEXT|throw v0"
)
# These depend on another class, so they fail only when they are reached.
UNLINKABLE=(
    "IncompatibleClassChangeError#invoke-static {}, $S->length()I"
    "IncompatibleClassChangeError#$TEXT|invoke-interface {v0}, $S->length()I"
    "IncompatibleClassChangeError#$TEXT|invoke-virtual {v0}, Ljava/lang/CharSequence;->length()I"
    "IncompatibleClassChangeError#$HANDLE|invoke-polymorphic {v0}, $H->toString()$S, ()$S"
    "IllegalAccessError#$TEXT|iget v0, v0, $S->hash:I"
    "IllegalAccessError#$ZERO|sput v0, Ljava/lang/Integer;->SIZE:I"
    "InstantiationError#new-instance v0, Ljava/lang/Runnable;"
)

# write_classes PREFIX CASE...: PREFIX0 and so on. A body that ends with "end" gets no return.
write_classes() {
    local number=0 body
    mkdir "$1"
    for body in "${@:2}"; do
        body="${body#*#}|return-void"
        tr '|' '\n' >"$1/$number.smali" <<<".class public L$1$number;|.super $O|.method public static f()V|.registers 4|${body%|end|*}|.end method"
        number=$((number + 1))
    done
    smali assemble --api 28 --output "$1.dex" "$1"
}

# assert_lines FILE PATTERN CASE...: line N matches PATTERN, with its % replaced by N, and has what case N expects.
assert_lines() {
    local number=0 case
    for case in "${@:3}"; do
        assert grep -qF -- "${case%%#*}" <(grep -- "${2/\%/$number}" "$1")
        number=$((number + 1))
    done
}

java_class caller Caller <<'END'
public class Caller {
    public static void main(String[] args) {
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            try {
                Class.forName(args[0] + i).getMethod("f").invoke(null);
            } catch (ReflectiveOperationException | VerifyError thrown) {
                System.out.println(i + " " + (thrown instanceof VerifyError ? thrown : thrown.getCause()));
            }
        }
    }
}
END

test_the_verifier_names_each_fault() {
    assert write_classes Broken "${UNVERIFIABLE[@]}"
    run "$ROE" dump --verify Broken.dex
    assert_status 1
    assert_lines "$STDERR" ' Broken%\.f' "${UNVERIFIABLE[@]}"
    run "$ROE" run -cp "Broken.dex:$WORK/caller" Caller Broken ${#UNVERIFIABLE[@]}
    assert_lines "$STDOUT" '^% java.lang.VerifyError' "${UNVERIFIABLE[@]}"
}

test_members_are_checked_when_reached() {
    assert write_classes Late "${UNLINKABLE[@]}"
    assert "$ROE" dump --verify Late.dex
    local mode
    for mode in -Xint --compile-all; do
        run "$ROEVM" $mode -cp "Late.dex:$WORK/caller" Caller Late ${#UNLINKABLE[@]}
        assert_lines "$STDOUT" '^% ' "${UNLINKABLE[@]}"
    done
}

run_tests "$@"
