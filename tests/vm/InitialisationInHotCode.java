// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import support.Loader;

/** A class that a hot loop is the first to use is initialised at that point, with its supertypes and its constants. */
public class InitialisationInHotCode {
    static int round;

    static int note(String name) {
        line(name, "in round", round);
        return 1;
    }

    static class Base {
        static final int NOTED = note("Base");
    }

    interface WithDefault {
        int NOTED = note("WithDefault");

        default void run() {}
    }

    static class Plain {
        static int count;
    }

    static class Derived extends Base {}

    static class Implementing extends Plain implements WithDefault {}

    static Object make(int kind) {
        return kind == 10_000 ? new Derived() : kind == 20_000 ? new Implementing() : new Plain();
    }

    public static void main(String[] args) throws Throwable {
        line(Derived.class.getFields().length, Implementing.class.getFields().length);
        for (; round < 30_000; round++) Plain.count += make(round) instanceof Plain ? 1 : 0;
        line(Plain.count);

        Loader loader = new Loader("""
            frames | class public Counter | field static count I 40
            method static next ()I | getstatic Counter count I | iconst_1 | iadd | dup | putstatic Counter count I | ireturn
            class public Main
            method public static count (Z)Ljava/lang/Object; | iconst_0 | iload 0 | ifeq done
            invokestatic Counter next ()I | iadd
            done: | invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer; | areturn""");
        line(Class.forName("Counter", false, loader).getDeclaredMethods().length);
        for (int i = 0; i < 4; i++) line(loader.call("Main", "count", i > 0));
    }
}
