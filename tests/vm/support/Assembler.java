// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

package support;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;

/**
 * Makes class files that javac would not. Statements end at a newline or a "|":
 *
 * <pre>
 * version 49                                  of the classes that follow; 61 at first
 * frames                                      the classes that follow get stack maps and computed limits
 * class FLAG... NAME [extends S] [implements I...]
 * permits C, host C, member C, constructor    the last is a public one that calls the superclass's
 * field FLAG... NAME DESCRIPTOR [CONSTANT]
 * method FLAG... NAME DESCRIPTOR              "main" is short for class Main with a static Object run()
 * limits STACK LOCALS                         16 and 16 otherwise
 * try FROM TO HANDLER TYPE|any
 * repeat COUNT INSTRUCTION
 * LABEL:
 * iload 1, goto LABEL, new C, getfield C name I, invokestatic C name ()V [interface], ldc CONSTANT
 * invokedynamic NAME DESCRIPTOR HANDLE CONSTANT...
 * </pre>
 *
 * Constants are 1, 1L, 1F, 1D, 'text, type DESCRIPTOR, handle KIND C NAME DESCRIPTOR, and
 * dynamic NAME DESCRIPTOR HANDLE CONSTANT....
 */
public final class Assembler {
    private static final Map<String, Integer> NUMBERS = new HashMap<>();

    private final Map<String, byte[]> classes = new LinkedHashMap<>();
    private final Map<String, Label> labels = new HashMap<>();
    private final Deque<String> words = new ArrayDeque<>();
    private int version = Opcodes.V17;
    private int writerFlags;
    private ClassWriter writer;
    private String className;
    private String superName;
    private MethodVisitor method;
    private int stackLimit;
    private int localsLimit;

    static {
        for (var field : Opcodes.class.getFields()) {
            try {
                if (field.getType() == int.class) NUMBERS.put(field.getName().toLowerCase(Locale.ROOT),
                    field.getInt(null));
            } catch (IllegalAccessException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    private Assembler() {}

    /** Returns the class files by binary name. */
    public static Map<String, byte[]> assemble(String source) {
        Assembler assembler = new Assembler();
        for (Object statement : Collections.list(new StringTokenizer(source, "\n|"))) {
            for (Object word : Collections.list(new StringTokenizer((String) statement))) {
                assembler.words.add((String) word);
            }
            while (!assembler.words.isEmpty()) assembler.statement(assembler.next());
        }
        assembler.endClass();
        return assembler.classes;
    }

    public static byte[] assembleOne(String source) {
        return assemble(source).values().iterator().next();
    }

    private void statement(String word) {
        switch (word) {
            case "version" -> version = nextInt();
            case "frames" -> writerFlags = ClassWriter.COMPUTE_FRAMES;
            case "class" -> beginClass(flags(), next());
            case "main" -> {
                beginClass(Opcodes.ACC_PUBLIC, "Main");
                beginMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "run", "()Ljava/lang/Object;");
            }
            case "permits" -> writer.visitPermittedSubclassExperimental(next());
            case "host" -> writer.visitNestHost(next());
            case "member" -> writer.visitNestMember(next());
            case "field" -> writer.visitField(flags(), next(), next(), null, words.isEmpty() ? null : constant());
            case "method" -> beginMethod(flags(), next(), next());
            case "constructor" -> {
                beginMethod(Opcodes.ACC_PUBLIC, "<init>", "()V");
                method.visitVarInsn(Opcodes.ALOAD, 0);
                method.visitMethodInsn(Opcodes.INVOKESPECIAL, superName, "<init>", "()V", false);
                method.visitInsn(Opcodes.RETURN);
            }
            case "limits" -> {
                stackLimit = nextInt();
                localsLimit = nextInt();
            }
            case "repeat" -> {
                int count = nextInt(), opcode = NUMBERS.get(next());
                for (int i = 0; i < count; i++) method.visitInsn(opcode);
            }
            case "try" -> method.visitTryCatchBlock(label(next()), label(next()), label(next()),
                skip("any") ? null : next());
            default -> {
                if (word.endsWith(":")) method.visitLabel(label(word.substring(0, word.length() - 1)));
                else instruction(NUMBERS.get(word));
            }
        }
    }

    private void instruction(int opcode) {
        if (opcode == Opcodes.LDC) {
            method.visitLdcInsn(constant());
        } else if (opcode == Opcodes.IINC) {
            method.visitIincInsn(nextInt(), nextInt());
        } else if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH || opcode == Opcodes.NEWARRAY) {
            method.visitIntInsn(opcode, nextInt());
        } else if (opcode == Opcodes.MULTIANEWARRAY) {
            method.visitMultiANewArrayInsn(next(), nextInt());
        } else if (opcode == Opcodes.INVOKEDYNAMIC) {
            method.visitInvokeDynamicInsn(next(), next(), (Handle) constant(), constants());
        } else if (within(opcode, Opcodes.ILOAD, Opcodes.ALOAD) || within(opcode, Opcodes.ISTORE, Opcodes.ASTORE)
                || opcode == Opcodes.RET) {
            method.visitVarInsn(opcode, nextInt());
        } else if (within(opcode, Opcodes.IFEQ, Opcodes.JSR) || within(opcode, Opcodes.IFNULL, Opcodes.IFNONNULL)) {
            method.visitJumpInsn(opcode, label(next()));
        } else if (within(opcode, Opcodes.GETSTATIC, Opcodes.PUTFIELD)) {
            method.visitFieldInsn(opcode, next(), next(), next());
        } else if (within(opcode, Opcodes.INVOKEVIRTUAL, Opcodes.INVOKEINTERFACE)) {
            method.visitMethodInsn(opcode, next(), next(), next(), opcode == Opcodes.INVOKEINTERFACE
                || skip("interface"));
        } else if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY
                || within(opcode, Opcodes.CHECKCAST, Opcodes.INSTANCEOF)) {
            method.visitTypeInsn(opcode, next());
        } else {
            method.visitInsn(opcode);
        }
    }

    private Object constant() {
        if (skip("type")) return Type.getType(next());
        if (skip("handle")) return new Handle(NUMBERS.get("h_".concat(next())), next(), next(), next(), false);
        if (skip("dynamic")) return new ConstantDynamic(next(), next(), (Handle) constant(), constants());
        String word = next();
        if (word.startsWith("'")) return word.substring(1);
        if (word.endsWith("L")) return Long.valueOf(word.substring(0, word.length() - 1));
        if (word.endsWith("F")) return Float.valueOf(word);
        if (word.endsWith("D")) return Double.valueOf(word);
        return Integer.valueOf(word);
    }

    private Object[] constants() {
        Deque<Object> constants = new ArrayDeque<>();
        while (!words.isEmpty()) constants.add(constant());
        return constants.toArray();
    }

    private void beginClass(int flags, String name) {
        endClass();
        className = name;
        superName = skip("extends") ? next() : "java/lang/Object";
        skip("implements");
        writer = new ClassWriter(writerFlags);
        int kindFlag = (flags & Opcodes.ACC_INTERFACE) != 0 ? Opcodes.ACC_ABSTRACT : Opcodes.ACC_SUPER;
        writer.visit(version, flags | kindFlag, name, null, superName, words.toArray(new String[0]));
        words.clear();
    }

    private void endClass() {
        endMethod();
        if (writer != null) classes.put(className.replace('/', '.'), writer.toByteArray());
    }

    private void beginMethod(int flags, String name, String descriptor) {
        endMethod();
        method = writer.visitMethod(flags, name, descriptor, null, null);
        stackLimit = localsLimit = 16;
    }

    private void endMethod() {
        if (method != null) method.visitMaxs(stackLimit, localsLimit);
        method = null;
        labels.clear();
    }

    private int flags() {
        int flags = 0;
        while (NUMBERS.containsKey("acc_".concat(words.peek()))) flags |= NUMBERS.get("acc_".concat(next()));
        return flags;
    }

    private Label label(String name) {
        labels.putIfAbsent(name, new Label());
        return labels.get(name);
    }

    private boolean skip(String word) {
        return word.equals(words.peek()) && words.remove(word);
    }

    private String next() {
        return words.remove();
    }

    private int nextInt() {
        return Integer.parseInt(next());
    }

    private static boolean within(int opcode, int first, int last) {
        return first <= opcode && opcode <= last;
    }
}
