// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static support.Loader.runAssembly;

/** Sites that javac would not make, for the bootstrap methods of concatenations, records and lambdas. */
public class StandardSitesOfOddShapes {
    static final String OBJECT = "Ljava/lang/Object;", STRING = "Ljava/lang/String;";
    static final String TYPE = "Ljava/lang/invoke/MethodType;", HANDLE = "Ljava/lang/invoke/MethodHandle;";
    static final String START = " (Ljava/lang/invoke/MethodHandles$Lookup;" + STRING;
    static final String END = ")Ljava/lang/invoke/CallSite; ", IN = " handle invokestatic java/lang/";
    static final String PLAIN = IN + "invoke/StringConcatFactory makeConcat" + START + TYPE + END;
    static final String RECIPE =
        IN + "invoke/StringConcatFactory makeConcatWithConstants" + START + TYPE + STRING + "[" + OBJECT + END;
    static final String RECORD = IN + "runtime/ObjectMethods bootstrap" + START
        + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" + STRING + "[" + HANDLE + ")" + OBJECT + " ";
    static final String LAMBDA = IN + "invoke/LambdaMetafactory altMetafactory" + START + TYPE + "[" + OBJECT + END;

    static void concatenate(String label, String pushes, String type, String bootstrap) {
        runAssembly(label, "main | limits 250 1 | " + pushes + " | invokedynamic join " + type + bootstrap + "| areturn");
    }

    static void describe(String label, String method, String arguments) {
        runAssembly(label, "main | new Main | dup | invokespecial Main <init> ()V | invokedynamic " + method + RECORD
            + arguments + " | areturn | constructor | field x I | field static y I");
    }

    static void supply(String label, String site, String body, String options) {
        String type = "type ()" + OBJECT;
        runAssembly(label, "main | " + (site.contains("()") ? "" : "new Main | dup | invokespecial Main <init> ()V | ")
            + "invokedynamic " + site + LAMBDA + type + " handle " + body + " " + type + " " + options
            + " | invokeinterface java/util/function/Supplier get ()" + OBJECT
            + " | invokevirtual java/lang/Object getClass ()Ljava/lang/Class; | areturn | constructor"
            + " | method static body ()" + OBJECT + " | ldc 'body | areturn"
            + " | method private own ()" + OBJECT + " | ldc 1 | newarray 10 | areturn"
            + " | class Other | method private static body ()" + OBJECT + " | aconst_null | areturn"
            + " | class interface abstract Sealed | permits Other | class abstract Abstract | constructor");
    }

    public static void main(String[] args) {
        concatenate("nothing", "nop", "()" + STRING, PLAIN);
        concatenate("no recipe", "ldc 1 | ldc 'a | ldc 2D", "(B" + STRING + "D)" + OBJECT, PLAIN);
        concatenate("only text", "nop", "()" + STRING, RECIPE + "'te\u0002t 'x");
        concatenate("an empty constant", "ldc 1", "(S)" + STRING, RECIPE + "'\u0002\u0001 '");
        concatenate("tags in constants", "ldc 1", "(I)" + STRING, RECIPE + "'\u0002\u0001\u0002 '\u0001\0 '\u0002\u0100");
        concatenate("other constants", "ldc 1", "(I)" + STRING, RECIPE + "'\u0002\u0001\u0002 5L type [I");
        concatenate("too few constants", "nop", "()" + STRING, RECIPE + "'\u0002");
        concatenate("too many constants", "nop", "()" + STRING, RECIPE + "'a 'b");
        concatenate("too few operands", "nop", "()" + STRING, RECIPE + "'\u0001");
        concatenate("another result", "ldc 1", "(I)Ljava/lang/Integer;", PLAIN);
        concatenate("a missing class", "aconst_null", "(LMissing;)" + STRING, PLAIN);
        String mixed = "ldc 7L | aconst_null | ldc 1.5F | aconst_null | ldc 2D | ldc 955 | ".repeat(25) + "nop";
        String types = ("J" + OBJECT + "F" + STRING + "DC").repeat(25);
        concatenate("200 slots", mixed, "(" + types + ")" + STRING, PLAIN);
        concatenate("201 slots", mixed + " | ldc 1", "(" + types + "I)" + STRING, PLAIN);

        String toString = "toString (LMain;)" + STRING, getter = " handle getfield Main x I";
        describe("any class", toString, "type LMain; 'x" + getter);
        describe("100 components", toString, "type LMain; '" + "x;".repeat(99) + "x" + getter.repeat(100));
        describe("a format in a name", toString, "type LMain; '%%" + getter);
        describe("a spare separator", toString, "type LMain; 'x;" + getter);
        describe("too few names", toString, "type LMain; '" + getter);
        describe("a static field", toString, "type LMain; 'y handle getfield Main y I");
        describe("a missing field", toString, "type LMain; 'z handle getfield Main z I");
        describe("another method", "other (LMain;)" + STRING, "type LMain; '");
        describe("another type", "toString (LMain;)" + OBJECT, "type LMain; '");

        String supplier = "Ljava/util/function/Supplier;", site = "get ()" + supplier, bound = "get (LMain;)" + supplier;
        String body = "invokestatic Main body ()" + OBJECT;
        supply("a repeated marker", site, body, "2 2 type " + supplier + " type Ljava/lang/Cloneable;");
        supply("a class as a marker", site, body, "2 1 type LMain;");
        supply("a sealed marker", site, body, "2 1 type LSealed;");
        supply("a negative count", site, body, "2 -1");
        supply("a repeated bridge", site, body, "4 1 type ()" + OBJECT);
        supply("a spare argument", site, body, "0 0");
        supply("another name", "other ()" + supplier, body, "0");
        supply("a missing body", site, "invokestatic Main missing ()" + OBJECT, "0");
        supply("a private body", site, "invokestatic Other body ()" + OBJECT, "0");
        supply("a spare capture", bound, body, "0");
        supply("an abstract class", site, "newinvokespecial Abstract <init> ()V", "0");
        supply("an old private body", bound, "invokespecial Main own ()" + OBJECT, "0");
        supply("a superclass's body", bound, "invokespecial java/lang/Object toString ()" + STRING, "0");
        supply("a protected body", bound, "invokevirtual java/lang/Object clone ()" + OBJECT, "0");
    }
}
