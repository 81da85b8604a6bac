import static support.Show.line;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** A NullPointerException says what could not be done and what was null, or nothing where HotSpot's says nothing. */
public class NullPointerMessages {
    interface Action { void run() throws Throwable; }

    static class Node {
        Node next;
        Node[] all;
        long wide;
        int position;
        static Node shared;

        Node find(String name, Object[] keys, StringBuilder text, long[][] table, List<String> list) { return null; }
        private void hidden() {}
        void throughThis() { next.next = this; }
        synchronized int locked(Node other) { return other.position; }
    }

    record Pair(String first) {}
    enum Colour { RED }

    static int[] ints; static long[] longs; static float[] floats; static double[] doubles; static char[] chars;
    static byte[] bytes; static boolean[] flags; static short[] shorts; static Object[] objects;
    static MethodHandle handle; static VarHandle variable;
    static String text; static Integer boxed; static Colour colour; static RuntimeException failure;
    static boolean yes = true;
    static int sink;

    static void show(Action action) {
        try {
            action.run();
            line("nothing");
        } catch (Throwable thrown) {
            line(thrown);
        }
    }

    static Node none() { return null; }
    static int zero() { return 0; }

    static void parameter(long first, double second, Node third) { third.next = null; }
    static void overwritten(Node node) { node = node.next; sink = node.position; }
    static void overwrittenLater(Node node) { while (yes) node = node.next; }
    static void overwrittenOnOnePath(Node node) { if (!yes) node = new Node(); sink = node.position; }
    static void inHandler(Node node) { node = null; try { none().hidden(); } catch (Exception e) { node.hidden(); } }
    static void inSwitch(int key, Node node) {
        switch (key) { case 0: node = null; break; case 1: node.hidden(); break; default: node = none(); }
    }
    static void inLoopTest(Node node) { for (int i = 0; i <= node.position; i++) node = node.next; }

    static void manyLocals() {
        long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10;
        Node node = null;
        for (int turn = 0; turn < 2; turn++) sink += a + b + c + d + e + f + g + h + i + j;
        node.wide = a;
    }

    static void actions() {
        show(() -> sink = ints[0]); show(() -> ints[0] = 1);
        show(() -> sink = (int) longs[0]); show(() -> longs[0] = 1);
        show(() -> sink = (int) floats[0]); show(() -> floats[0] = 1);
        show(() -> sink = (int) doubles[0]); show(() -> doubles[0] = 1);
        show(() -> sink = chars[0]); show(() -> chars[0] = 1);
        show(() -> sink = bytes[0]); show(() -> bytes[0] = 1);
        show(() -> yes = flags[0]); show(() -> flags[0] = true);
        show(() -> sink = shorts[0]); show(() -> shorts[0] = 1);
        show(() -> line(objects[0])); show(() -> objects[0] = "");
        show(() -> sink = ints.length); show(() -> ints[0]++); show(() -> ints.clone()); show(() -> objects.clone());
        show(() -> { throw failure; });
        show(() -> { synchronized (text) { sink++; } });
        show(() -> Node.shared.wide = 1); show(() -> Node.shared.wide++); show(() -> Node.shared.hidden());
        show(() -> Node.shared.find("", null, null, null, null));
        show(() -> ((List<?>) null).size()); show(() -> sink = boxed); show(() -> text.getClass());
        show(() -> { switch (text) { case "": } }); show(() -> { switch (colour) { case RED: } });
        show(() -> { for (int each : ints) sink++; });
        show(() -> sink = (int) handle.invokeExact("", 1L)); show(() -> variable.set("", 1));
    }

    static void causes() {
        Node node = new Node(), ring = new Node();
        node.all = new Node[40000];
        ring.next = ring;
        ring.all = new Node[] {ring, null};
        int[] positions = {0};
        byte[] small = {0};
        Node[][][][][][][] deep = new Node[1][1][1][1][1][1][1];
        show(() -> node.next.next = null); show(() -> none().next = null); show(() -> node.throughThis());
        show(() -> node.find("", null, null, null, null).hidden()); show(() -> new Node().next.hidden());
        show(() -> node.all[5].hidden()); show(() -> node.all[100].hidden()); show(() -> node.all[1000].hidden());
        show(() -> node.all[39999].hidden()); show(() -> node.all[zero()].hidden());
        show(() -> node.all[node.position].hidden()); show(() -> node.all[zero() + 1].hidden());
        show(() -> node.all[positions[positions[0]]].hidden()); show(() -> node.all[small[0]].hidden());
        show(() -> { int i = 0; node.all[i++].hidden(); });
        show(() -> ring.next.next.next.next.next.next.all[1].hidden());
        show(() -> deep[0][0][0][0][0][0][0].hidden()); show(() -> (new Node[1])[0].hidden());
        show(() -> (yes ? none() : node).hidden()); show(() -> (yes ? node : ring).next.hidden());
        show(() -> { Node copy; (copy = none()).hidden(); }); show(() -> ((Node) (Object) text).hidden());
        show(() -> Objects.requireNonNullElse(node, ring).next.hidden());
        show(() -> none().next = yes ? node : ring);
        show(() -> parameter(1, 2, null)); show(() -> overwritten(node)); show(() -> overwrittenLater(node));
        show(() -> overwrittenOnOnePath(null)); show(() -> inHandler(node)); show(() -> inSwitch(1, null));
        show(() -> inLoopTest(node)); show(() -> node.locked(null)); show(NullPointerMessages::manyLocals);
    }

    static void silent() {
        show(() -> { throw new NullPointerException(); }); show(() -> { throw new NullPointerException("own"); });
        show(() -> Objects.requireNonNull(null)); show(() -> System.arraycopy(ints, 0, ints, 0, 0));
        show(() -> { Function<String, Integer> length = String::length; length.apply(null); });
        show(() -> { java.util.function.IntSupplier unboxing = Pair.class.isArray() ? null : new ArrayList<Integer>(
            java.util.Collections.singleton(null)).iterator()::next; unboxing.getAsInt(); });
        show(() -> { throw NullPointerException.class.getConstructor().newInstance(); });
        show(() -> String.class.getMethod("length").invoke(null));
        show(() -> Thread.holdsLock(null));
    }

    /** The JDK's classes name their variables. */
    static void inTheLibrary() {
        show(() -> new ArrayList<>(null)); show(() -> new String(chars)); show(() -> "".compareTo(null));
        show(() -> "".indexOf(text)); show(() -> "".concat(null)); show(() -> "".startsWith(null));
        show(() -> new StringBuilder(text)); show(() -> new StringBuilder().append(chars));
        show(() -> java.util.Arrays.fill(ints, 0)); show(() -> java.util.Arrays.copyOf(objects, 1));
        show(() -> java.util.Arrays.copyOf(bytes, 1)); show(() -> "a".getChars(0, 1, null, 0));
        show(() -> java.sql.Date.valueOf((java.time.LocalDate) null)); show(() -> Double.parseDouble(null));
        show(() -> new java.util.concurrent.ConcurrentHashMap<>().get(null));
        show(() -> java.math.BigInteger.ONE.multiply(null));
    }

    static int follow(Node node) { return node.next.position; }

    static void inHotCode() {
        Node good = new Node(), bad = new Node();
        good.next = good;
        java.util.Set<String> messages = new java.util.TreeSet<>();
        for (int i = 0; i < 200_000; i++) {
            try {
                sink += follow(i % 2000 == 1999 ? bad : i % 3000 == 2 ? null : good);
            } catch (NullPointerException e) {
                messages.add(e.getMessage());
            }
        }
        line(messages);
    }

    public static void main(String[] args) {
        actions();
        causes();
        silent();
        inTheLibrary();
        inHotCode();
        show(() -> { try { none().hidden(); } catch (NullPointerException e) { throw e.fillInStackTrace(); } });
        text.length();
    }
}
