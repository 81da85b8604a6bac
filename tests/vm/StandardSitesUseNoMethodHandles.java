import static support.Show.line;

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

    public static void main(String[] args) {
        InitialisedByLinking lambda = () -> line(args.length);
        line(InitialisedByLinking.SAW_LIBRARY, "<" + new Probe() + args.length, new Holder(new Probe()));
    }
}
