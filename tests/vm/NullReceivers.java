import static support.Show.line;

/** Every instruction that needs an object throws on null. */
public class NullReceivers {
    int field;
    long wide;
    Object reference;

    void virtual() {}
    private void own() {}
    static void shared() {}

    public static void main(String[] args) {
        for (int form = 0; form < 15; form++) {
            try {
                use(form, null, null, null);
                line(form, "succeeds");
            } catch (NullPointerException thrown) {
                line(form, thrown.getStackTrace()[0]);
            }
        }
    }

    static void use(int form, NullReceivers object, long[] array, Runnable task) {
        switch (form) {
            case 0 -> line(object.field);
            case 1 -> object.wide = 1;
            case 2 -> object.reference = "";
            case 3 -> object.virtual();
            case 4 -> object.own();
            case 5 -> object.shared();
            case 6 -> task.run();
            case 7 -> line(array.length);
            case 8 -> line(array[-1]);
            case 9 -> array[0] = 1;
            case 10 -> array.clone();
            case 11 -> throw null;
            case 12 -> object.hashCode();
            case 13 -> line(((int[]) null)[0], ((Object[][]) null)[0][0]);
            default -> {
                synchronized (object) {
                    line("locked");
                }
            }
        }
    }
}
