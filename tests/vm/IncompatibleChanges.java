// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Members that are missing, or are not of the kind that the instruction expects. */
public class IncompatibleChanges {
    static final String CLASSES = """
        | aconst_null | areturn
        class public A implements I | constructor | field public own I | field public static shared I
        field public final fixed I | field public static final CONSTANT I
        method public own ()V | return | method public static shared ()V | return | method public native unlinked ()V
        class public B extends A
        class public abstract Abstract | constructor
        class public interface I | method public abstract unimplemented ()V | method public static utility ()V | return
        class public interface J | method public abstract own ()V
        """;
    static final String NEW = "new A | dup | invokespecial A <init> ()V |";

    public static void main(String[] args) {
        for (String use : new String[] {
            "getstatic A missing I", "getstatic A shared J", "getstatic A own I", "getstatic B shared I",
            NEW + "getfield A shared I", NEW + "getfield A missing I", NEW + "iconst_0 | putfield A fixed I",
            "iconst_0 | putstatic A CONSTANT I", "invokestatic A missing ()V", "invokestatic A shared ()I",
            "invokestatic A own ()V", "invokestatic B shared ()V", "invokestatic A utility ()V",
            "invokestatic I utility ()V", "invokestatic I utility ()V interface", "invokestatic A shared ()V interface",
            NEW + "invokevirtual A shared ()V", NEW + "invokevirtual I unimplemented ()V",
            NEW + "invokeinterface A own ()V",
            NEW + "invokeinterface J own ()V", NEW + "invokeinterface I unimplemented ()V",
            NEW + "invokevirtual A unimplemented ()V", NEW + "invokeinterface I hashCode ()I",
            NEW + "invokeinterface I utility ()V", NEW + "invokevirtual A unlinked ()V", "new Abstract", "new I",
            "new B | invokespecial B <init> ()V", "aconst_null | invokevirtual A missing ()V"}) {
            runAssembly(use.replace(NEW, ""), "main |" + use + CLASSES);
        }
    }
}
