/** Resources close in reverse order, and their failures print as suppressed. */
public class SuppressedExceptions {
    static class Resource implements AutoCloseable {
        final String name;

        Resource(String name) { this.name = name; }
        @Override public void close() { throw new IllegalStateException(name); }
    }

    public static void main(String[] args) {
        try (Resource first = new Resource("first"); Resource none = null; Resource second = new Resource("second")) {
            throw new RuntimeException("body", new Error("cause"));
        } catch (RuntimeException thrown) {
            thrown.printStackTrace(System.out);
        }
    }
}
