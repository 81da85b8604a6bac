/**
 * Shows the boot image's builder which of the class library's methods everyday programs run, and how. Those get
 * compiled code, which lies in the order of their first calls. Nothing else of this run reaches the image.
 *
 * <p>A path that ends in a throw is compiled only if it is taken here, so the common failures are part of it.
 */
public final class LibraryTraining {
    private LibraryTraining() {}

    interface Action {
        void run() throws Throwable;
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < 3; round++) {
            Strings.run();
            Structures.run();
            Pipelines.run();
            Formats.run();
            Arithmetic.run();
            Storage.run();
            Calendars.run();
            Introspection.run();
            Modules.run();
            Threads.run();
        }
    }

    static void use(Object... results) {}

    static void fail(Action... actions) {
        for (Action action : actions) {
            try {
                action.run();
            } catch (Throwable expected) {
                use(expected.getMessage(), expected.toString(), expected.getCause());
                continue;
            }
            throw new AssertionError("an action that should fail did not");
        }
    }
}
