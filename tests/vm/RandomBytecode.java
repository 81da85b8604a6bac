import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Runs seeded random methods of a kind that javac never writes: every shuffle, values left on the stack across branches
 * and stores, locals that change type, subroutines, hundreds of locals, and branches too long for DEX's if-*.
 * Each value that a method drops goes into a hash. Give a count and a first seed to search further.
 */
public class RandomBytecode {
    private static long hash;
    private static int fuel;

    public int narrow;
    public long wide;

    public RandomBytecode(int narrow, long wide) {
        this.narrow = narrow;
        this.wide = wide;
    }

    public static void note(long value) { hash = hash * 1_000_003 + value; }
    public static void note(int value) { note((long) value); }
    public static void note(float value) { note(Float.floatToIntBits(value)); }
    public static void note(double value) { note(Double.doubleToLongBits(value)); }
    public static void note(RandomBytecode box) { note(box == null ? -1 : box.narrow + box.wide); }
    public static int next() { return (int) (hash >>> 7) % 5; }
    public static boolean hasFuel() { return --fuel > 0 && fuel % 3 != 0; }

    public static void main(String[] arguments) throws Exception {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100;
        int first = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0;
        for (int seed = first; seed < first + count; seed++) {
            byte[] bytes = new Generator(seed).generate();
            Class<?> generated = new ClassLoader(RandomBytecode.class.getClassLoader()) {
                Class<?> define() { return defineClass("Generated", bytes, 0, bytes.length); }
            }.define();
            hash = seed;
            fuel = 200;
            generated.getMethod("run", int.class, long.class, RandomBytecode.class)
                .invoke(null, seed, seed * 77L, new RandomBytecode(1, 2));
            System.out.println(seed + " " + Long.toHexString(hash) + " " + Thread.holdsLock(generated));
        }
    }

    static final class Output extends ByteArrayOutputStream {
        Output bytes(int... values) {
            for (int value : values) write(value);
            return this;
        }

        Output shorts(int... values) {
            for (int value : values) bytes(value >> 8, value);
            return this;
        }

        Output ints(int... values) {
            for (int value : values) shorts(value >> 16, value);
            return this;
        }

        Output add(Output other) {
            write(other.buf, 0, other.count);
            return this;
        }

        ByteBuffer view() { return ByteBuffer.wrap(buf); }
    }

    /** Types are letters, in the order of the JVM's opcodes. A is a RandomBytecode or null. */
    static final class Generator {
        static final String TYPES = "IJFDA", BOX = "RandomBytecode";
        static final int ILOAD = 0x15, ISTORE = 0x36, POP = 0x57, DUP = 0x59, IINC = 0x84, IFEQ = 0x99, GOTO = 0xa7,
            JSR = 0xa8, RET = 0xa9, RETURN = 0xb1, GETFIELD = 0xb4, PUTFIELD = 0xb5, INVOKESPECIAL = 0xb7,
            INVOKESTATIC = 0xb8, NEW = 0xbb, CHECKCAST = 0xc0, INSTANCEOF = 0xc1, WIDE = 0xc4;
        static final char UNSET = 0, HALF = 'h', ADDRESS = 'r';
        /** From POP on: the slots taken, and those given back. */
        static final String[] SHUFFLES = {"a>", "ab>", "a>aa", "ab>bab", "abc>cabc", "ab>abab", "abc>bcabc", "abcd>cdabcd", "ab>ba"};
        /** From iadd on, with iinc left blank. */
        static final String[] COMPUTATIONS = ("III JJJ FFF DDD ".repeat(5) + "II JJ FF DD " + "III JIJ ".repeat(3)
            + "III JJJ ".repeat(3) + " IJ IF ID JI JF JD FI FJ FD DI DJ DF II II II JJI FFI FFI DDI DDI").split(" ");
        static final int[] NUMBERS = {0, 0, 1, -1, 7, 8, 31, 33, 127, 128, -128, -129, 32767, -32768, 32768, 1 << 16, 1 << 31};

        final Random random;
        final Output pool = new Output(), methods = new Output(), code = new Output(), handlers = new Output();
        final Map<String, Integer> constants = new HashMap<>();
        final List<String> sinks = new ArrayList<>();
        final boolean isHuge;
        int poolCount = 1, nesting;
        /** A letter a slot. */
        StringBuilder stack = new StringBuilder();
        char[] locals;
        /** The locals as the enclosing construct found them, whose types must not change inside it. */
        char[] fixed;

        Generator(int seed) {
            random = new Random(seed * 0x9e3779b97f4a7c15L);
            isHuge = seed % 100 == 99;
            locals = new char[isHuge ? 400 : new int[] {5, 8, 14, 30, 400}[seed % 5]];
            fixed = locals.clone();
            "IJhA".getChars(0, 4, locals, 0);
        }

        // The class file.

        int constant(Output entry, int slots) {
            return constants.computeIfAbsent(Arrays.toString(entry.toByteArray()), key -> {
                pool.add(entry);
                return (poolCount += slots) - slots;
            });
        }

        int text(String text) {
            return constant(new Output().bytes(1).shorts(text.length()).bytes(text.chars().toArray()), 1);
        }

        int type(String name) { return constant(new Output().bytes(7).shorts(text(name)), 1); }

        int member(String owner, String name, String descriptor) {
            int pair = constant(new Output().bytes(12).shorts(text(name), text(descriptor)), 1);
            return constant(new Output().bytes(descriptor.startsWith("(") ? 10 : 9).shorts(type(owner), pair), 1);
        }

        static String descriptor(String slots) { return slots.replace("h", "").replace("A", "L" + BOX + ";"); }

        static String slots(String types) { return types.replace("J", "Jh").replace("D", "Dh"); }

        void method(int flags, String name, String descriptor, Output body, Output table) {
            methods.shorts(flags, text(name), text(descriptor), 1, text("Code")).ints(12 + body.size() + table.size())
                .shorts(200, 400).ints(body.size()).add(body).shorts(table.size() / 8).add(table).shorts(0);
        }

        static void local(Output body, int opcode, int index) {
            if (index < 256) body.bytes(opcode, index); else body.bytes(WIDE, opcode).shorts(index);
        }

        void noteTop(Output body, char type) {
            body.bytes(INVOKESTATIC).shorts(member(BOX, "note", "(" + descriptor("" + type) + ")V"));
        }

        byte[] generate() {
            if (locals.length > 256) for (int i = 0; i < 500; i++) store();
            if (isHuge) attempt(this::longLoop);
            for (int i = 0; i < 6; i++) attempt(() -> steps(25));
            for (int i = 0; i < locals.length; i++) {
                if (TYPES.indexOf(locals[i]) < 0) continue;
                load(i);
                drop();
            }
            code.bytes(RETURN);
            method(random.nextInt(4) == 0 ? 0x29 : 0x09, "run", "(" + descriptor("IJA") + ")V", code, handlers);
            for (String sink : sinks) {
                Output body = new Output();
                for (int i = 0; i < sink.length(); i++) {
                    if (sink.charAt(i) == HALF) continue;
                    local(body, ILOAD + TYPES.indexOf(sink.charAt(i)), i);
                    noteTop(body, sink.charAt(i));
                }
                body.bytes(INVOKESTATIC).shorts(member(BOX, "next", "()I")).bytes(0xac);
                method(0x0a, "sink", "(" + descriptor(sink) + ")I", body, new Output());
            }
            Output rest = new Output().shorts(0x21, type("Generated"), type("java/lang/Object"), 0, 0, 1 + sinks.size());
            return new Output().ints(0xcafebabe, 49).shorts(poolCount).add(pool).add(rest).add(methods).shorts(0).toByteArray();
        }

        // The stack and the locals.

        char anyType() { return "IIIJJFDAA".charAt(random.nextInt(9)); }

        char top() { return stack.charAt(stack.length() - (stack.charAt(stack.length() - 1) == HALF ? 2 : 1)); }

        void effect(String takes, String gives) {
            stack.setLength(stack.length() - slots(takes).length());
            stack.append(slots(gives));
        }

        void drop() {
            noteTop(code, top());
            effect("" + top(), "");
        }

        void load(int index) {
            local(code, ILOAD + TYPES.indexOf(locals[index]), index);
            effect("", "" + locals[index]);
        }

        void push(char type) {
            int index = random.nextInt(locals.length);
            for (int i = 0; i < 8 && locals[index] != type; i++) index = random.nextInt(locals.length);
            if (locals[index] == type && random.nextInt(4) > 0) {
                load(index);
                return;
            }
            int number = NUMBERS[random.nextInt(NUMBERS.length)];
            long bits = type == 'D' ? Double.doubleToLongBits(number) : (long) number << (random.nextInt(3) * 24);
            switch (type) {
                case 'I' -> code.bytes(0x13).shorts(constant(new Output().bytes(3).ints(number), 1));
                case 'F' -> code.bytes(0x0b + random.nextInt(3));
                case 'A' -> code.bytes(0x01);
                default -> code.bytes(0x14).shorts(
                    constant(new Output().bytes(type == 'J' ? 5 : 6).ints((int) (bits >> 32), (int) bits), 2));
            }
            effect("", "" + type);
        }

        /** Makes the stack end with these types, using as much of what is there as it can. */
        void need(String types) {
            int present = types.length();
            while (!stack.toString().endsWith(slots(types.substring(0, present)))) present--;
            for (char type : types.substring(present).toCharArray()) push(type);
        }

        void reshape(String wanted) {
            while (!wanted.startsWith(stack.toString())) drop();
            while (stack.length() < wanted.length()) push(wanted.charAt(stack.length()));
        }

        /** Finds a local that may take the type, and records that it has. Returns -1 if there is none at hand. */
        int claim(char type) {
            char[] wanted = slots("" + type).toCharArray();
            int index = random.nextInt(locals.length - wanted.length + 1);
            boolean isFree = fixed[index] == UNSET && fixed[index + wanted.length - 1] == UNSET;
            if (!isFree && (fixed[index] != type || type == ADDRESS)) return -1;
            if (locals[index] == HALF) locals[index - 1] = UNSET;
            System.arraycopy(wanted, 0, locals, index, wanted.length);
            if (index + wanted.length < locals.length && locals[index + wanted.length] == HALF) locals[index + wanted.length] = UNSET;
            return index;
        }

        // Straight code.

        void store() {
            if (stack.length() == 0) push(anyType());
            int index = claim(top());
            if (index < 0) return;
            local(code, ISTORE + TYPES.indexOf(top()), index);
            effect("" + top(), "");
        }

        void increment() {
            int index = random.nextInt(locals.length);
            if (locals[index] == 'I') code.bytes(WIDE, IINC).shorts(index, NUMBERS[random.nextInt(NUMBERS.length)]);
        }

        void shuffle() {
            int choice = random.nextInt(SHUFFLES.length);
            String[] sides = SHUFFLES[choice].split(">", -1);
            int base = stack.length() - sides[0].length();
            if (base < 0 || stack.charAt(base) == HALF) return;
            StringBuilder given = new StringBuilder();
            for (char name : sides[1].toCharArray()) given.append(stack.charAt(base + name - 'a'));
            if (!slots(given.toString().replace("h", "")).contentEquals(given)) return;
            code.bytes(POP + choice);
            stack.replace(base, stack.length(), given.toString());
        }

        void compute() {
            int choice = random.nextInt(COMPUTATIONS.length);
            String types = COMPUTATIONS[choice];
            boolean divides = choice >= 12 && choice < 20;
            if (types.isEmpty() || (divides && random.nextInt(3) > 0)) return;
            String takes = types.substring(0, types.length() - 1);
            need(takes);
            code.bytes(0x60 + choice);
            effect(takes, types.substring(takes.length()));
        }

        void call() {
            int base = Math.max(0, stack.length() - random.nextInt(10));
            if (base < stack.length() && stack.charAt(base) == HALF) base--;
            String sink = stack.substring(base);
            if (!sinks.contains(sink)) sinks.add(sink);
            code.bytes(INVOKESTATIC).shorts(member("Generated", "sink", "(" + descriptor(sink) + ")I"));
            stack.replace(base, stack.length(), "I");
        }

        void construct() {
            code.bytes(NEW).shorts(type(BOX)).bytes(DUP);
            push('I');
            push('J');
            code.bytes(INVOKESPECIAL).shorts(member(BOX, "<init>", "(IJ)V"));
            effect("IJ", "A");
        }

        void useObject() {
            String type = random.nextBoolean() ? "I" : "J";
            int field = member(BOX, type.equals("I") ? "narrow" : "wide", type);
            int opcode = new int[] {GETFIELD, PUTFIELD, CHECKCAST, INSTANCEOF}[random.nextInt(4)];
            if (opcode <= PUTFIELD && random.nextInt(8) > 0) construct();
            String takes = opcode == PUTFIELD ? "A" + type : "A";
            need(takes);
            code.bytes(opcode).shorts(opcode <= PUTFIELD ? field : type(BOX));
            effect(takes, opcode == GETFIELD ? type : opcode == PUTFIELD ? "" : opcode == CHECKCAST ? "A" : "I");
        }

        void steps(int count) {
            for (int i = 0; i < count; i++) {
                while (stack.length() > 20) call();
                switch (random.nextInt(nesting < 4 ? 26 : 22)) {
                    case 0, 1, 2, 3 -> push(anyType());
                    case 4, 5, 6, 7 -> store();
                    case 8, 9, 10, 11, 12 -> shuffle();
                    case 13, 14, 15, 16 -> compute();
                    case 17 -> call();
                    case 18 -> construct();
                    case 19 -> useObject();
                    case 20, 21 -> increment();
                    case 22 -> choose();
                    case 23 -> loop(() -> steps(8));
                    case 24 -> attempt(() -> steps(8));
                    default -> subroutine();
                }
            }
        }

        // Control.

        int branch(int opcode) {
            return code.bytes(opcode).shorts(0).size() - 3;
        }

        void aim(int branch, int target) { code.view().putShort(branch + 1, (short) (target - branch)); }

        /** Runs one path of a construct, which leaves the stack as `after` and the types of the locals as they were. */
        void arm(String before, String after, Runnable body) {
            char[] outer = fixed;
            fixed = locals.clone();
            stack = new StringBuilder(before);
            nesting++;
            body.run();
            nesting--;
            reshape(after);
            locals = fixed;
            fixed = outer;
        }

        void choose() {
            int choice = random.nextInt(16);
            String takes = choice < 6 || choice > 13 ? "I" : choice < 12 ? "II" : "AA";
            need(takes);
            effect(takes, "");
            String before = stack.toString(), after = before + (random.nextBoolean() ? slots("" + anyType()) : "");
            int test = code.size(), table = 0;
            if (choice > 13) {
                code.bytes(0xab).bytes(new int[~test & 3]);
                table = code.size();
                code.ints(0, 2, 0, 0, choice == 14 ? 3 : 1 << 16, 0);
                code.view().putInt(table + 12, code.size() - test).putInt(table + 20, code.size() - test);
            } else {
                branch(IFEQ + choice);
            }
            arm(before, after, () -> steps(random.nextInt(6)));
            int skip = branch(GOTO);
            if (choice > 13) code.view().putInt(table, code.size() - test); else aim(test, code.size());
            arm(before, after, () -> steps(random.nextInt(6)));
            aim(skip, code.size());
        }

        void loop(Runnable body) {
            int head = code.size();
            code.bytes(INVOKESTATIC).shorts(member(BOX, "hasFuel", "()Z"));
            int exit = branch(IFEQ);
            arm(stack.toString(), stack.toString(), body);
            aim(branch(GOTO), head);
            aim(exit, code.size());
        }

        /** The two bytes of `dconst_1; dadd` become three code units, so the loop outgrows a 16-bit offset. */
        void longLoop() {
            loop(() -> {
                push('D');
                for (int i = 0; i < 15_000; i++) code.bytes(0x0f, 0x63);
            });
        }

        void attempt(Runnable body) {
            String shape = stack.toString();
            int start = code.size();
            code.bytes(0);
            arm(shape, shape, body);
            int skip = branch(GOTO);
            handlers.shorts(start, skip, code.size(), random.nextBoolean() ? 0 : type("java/lang/RuntimeException"));
            code.bytes(POP);
            arm("", shape, () -> {});
            aim(skip, code.size());
        }

        void subroutine() {
            String shape = stack.toString();
            int address = claim(ADDRESS);
            if (address < 0) return;
            int first = branch(JSR), second = branch(JSR), skip = branch(GOTO);
            aim(first, code.size());
            aim(second, code.size());
            local(code, ISTORE + 4, address);
            arm(shape, shape, () -> steps(6));
            local(code, RET, address);
            locals[address] = UNSET;
            aim(skip, code.size());
        }
    }
}
