// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;
import static support.Show.attempt;
import static support.Show.line;

import support.Loader;

/** Private, package and protected members, package classes, and nests. */
public class AccessIsChecked {
    static final String CLASSES = """
        | aconst_null | areturn
        class public p/A | constructor
        field private static secret I | field static local I | field protected static family I | field protected own I
        method private static secret ()V | return | method static local ()V | return
        method protected static family ()V | return | method protected <init> (I)V | aload 0
        invokespecial p/A <init> ()V | return
        class p/Hidden | field public static visible I
        class public Host | member Main | field private static secret I
        class public Neighbour | field private static secret I | field protected static family I
        """;
    static final String RUN = "| method public static run ()Ljava/lang/Object; |";

    public static void main(String[] args) {
        for (String use : new String[] {
            "getstatic p/A secret I", "getstatic p/A local I", "getstatic p/A family I", "invokestatic p/A secret ()V",
            "invokestatic p/A local ()V", "invokestatic p/A family ()V", "getstatic p/Hidden visible I",
            "ldc type Lp/Hidden;",
            "iconst_0 | anewarray [Lp/Hidden;", "ldc 'text | instanceof p/Hidden", "getstatic Host secret I",
            "getstatic Neighbour secret I", "getstatic Neighbour family I",
            "ldc 'text | getfield java/lang/String hash I",
            "invokestatic jdk/internal/misc/VM isBooted ()Z",
            "new p/A | dup | invokespecial p/A <init> ()V | getfield p/A own I",
            "new p/A | iconst_0 | invokespecial p/A <init> (I)V"}) {
            line(use);
            runAssembly("  from a stranger", "main |" + use + CLASSES);
            runAssembly("  from a subclass and nestmate", "class public Main extends p/A | host Host" + RUN + use
                + CLASSES);
        }
        runAssembly("an unconfirmed nest", "class public Main | host Neighbour" + RUN + "getstatic Neighbour secret I"
            + CLASSES);
        for (int version : new int[] {52, 53}) {
            runAssembly("own final field in version " + version, "version " + version
                + "| main | iconst_1 | putstatic Main f I | aconst_null | areturn | field static final f I");
        }
        Loader child = new Loader("main | getstatic Local f I | aconst_null | areturn",
            new Loader("class public Local | field static f I"));
        attempt("the same package in another loader", () -> child.call("Main", "run"));
        for (String kind : new String[] {"", "abstract", "abstract interface"}) {
            try {
                String relation = kind.endsWith("interface") ? "implements" : "extends";
                new Loader("class " + kind + " p/Base | class public Main " + relation + " p/Base").loadClass("Main");
            } catch (IllegalAccessError error) {
                line(error.getMessage().replaceAll("@\\w+", "@"));
            } catch (ClassNotFoundException missing) {
                throw new AssertionError(missing);
            }
        }
    }
}
