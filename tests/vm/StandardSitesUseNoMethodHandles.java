// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static support.Show.line;

import support.Loader;

/** The VM links these sites itself: no frame of java.lang.invoke is on the stack, as they link or as they run. */
public class StandardSitesUseNoMethodHandles {
    static boolean isInsideMethodHandle() {
        return StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
            .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith("java.lang.invoke.")));
    }

    interface InitialisedByLinking {
        boolean SAW_LIBRARY = isInsideMethodHandle();
        void run();
        default void other() {}
    }

    static class Probe {
        @Override public String toString() { return String.valueOf(isInsideMethodHandle()); }
    }

    record Holder(Probe probe) {}

    /** javac would call toString before the site. */
    static final String CONCATENATION = "class public Main | method public static join (Ljava/lang/Object;)Ljava/lang/String;"
        + " | aload 0 | ldc 1 | invokedynamic join (Ljava/lang/Object;I)Ljava/lang/String; handle invokestatic"
        + " java/lang/invoke/StringConcatFactory makeConcat (Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
        + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite; | areturn";

    public static void main(String[] args) throws Throwable {
        InitialisedByLinking lambda = () -> line(args.length);
        line(InitialisedByLinking.SAW_LIBRARY, new Loader(CONCATENATION).call("Main", "join", new Probe()),
            new Holder(new Probe()));
    }
}
