// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import support.Loader;

/** A package-private method is overridden only from its package, or through one that is. */
public class PackagePrivateOverriding {
    static String type(String name, String parent, String flags) {
        return "class public " + name + " extends " + parent + "| constructor | method " + flags
            + " m ()Ljava/lang/Object; | ldc '" + name + "| areturn | method public static call (L" + name
            + ";)Ljava/lang/Object; | aload 0 | invokevirtual " + name + " m ()Ljava/lang/Object; | areturn |";
    }

    static void callThroughEach(Loader loader, String name) throws Throwable {
        Object object = loader.loadClass(name).getConstructor().newInstance();
        for (Class<?> type = object.getClass(); type != Object.class; type = type.getSuperclass()) {
            line(" ", name, "as", type.getName(), "runs", type.getMethod("call", type).invoke(null, object));
        }
    }

    public static void main(String[] args) throws Throwable {
        String top = type("p/A", "java/lang/Object", "");
        line("out of the package and back");
        callThroughEach(new Loader(top + type("q/B", "p/A", "") + type("p/C", "q/B", "")), "p.C");
        line("widened inside the package");
        callThroughEach(new Loader(top + type("p/B", "p/A", "protected") + type("q/C", "p/B", "public")), "q.C");
        line("widened outside the package");
        callThroughEach(new Loader(top + type("q/B", "p/A", "public") + type("p/C", "q/B", "public")
            + type("r/D", "p/C", "public")), "r.D");
        for (int version : new int[] {50, 51}) {
            line("past a narrower method, in version", version);
            callThroughEach(new Loader("version " + version + "|" + type("p/A", "java/lang/Object", "public")
                + type("p/B", "p/A", "") + type("q/C", "p/B", "public")), "q.C");
        }
        line("the same name in another loader");
        callThroughEach(new Loader(type("p/B", "p/A", ""), new Loader(top)), "p.B");
    }
}
