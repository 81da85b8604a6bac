import static support.Show.line;

/** A failed initialiser throws once; the class and its subclasses are unusable afterwards. */
public class InitialisationFails {
    static class Broken { static int value = Integer.parseInt("x"); }
    static class Heir extends Broken {}
    static class Fatal { static { if (true) throw new AssertionError("as it is"); } static void method() {} }

    public static void main(String[] args) {
        for (int form = 0; form < 6; form++) {
            try {
                switch (form) {
                    case 0, 1 -> line(Broken.value);
                    case 2, 3 -> new Heir();
                    default -> Fatal.method();
                }
            } catch (ExceptionInInitializerError thrown) {
                line(thrown, thrown.getCause());
            } catch (Error thrown) {
                line(thrown);
            }
        }
    }
}
