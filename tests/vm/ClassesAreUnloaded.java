// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Collecting.collectUntil;
import static support.Show.line;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.function.Supplier;
import support.Loader;

/** A loader and its classes go when nothing reaches them, and no sooner. */
public class ClassesAreUnloaded {
    static final String SOURCE = """
        class public A implements java/util/function/Supplier | constructor | field static kept Ljava/lang/Object;
        method static <clinit> ()V | new A | dup | invokespecial A <init> ()V
        putstatic A kept Ljava/lang/Object; | return
        method public get ()Ljava/lang/Object; | invokestatic java/lang/System gc ()V | ldc 'alive | areturn
        method public static fail ()Ljava/lang/Object; | new java/lang/Error | dup
        invokespecial java/lang/Error <init> ()V | areturn
        """;
    static Object anchor;

    interface Anchor {
        Object in(Loader loader) throws Throwable;
    }

    static WeakReference<Loader> load(Anchor choice) throws Throwable {
        Loader loader = new Loader(SOURCE);
        ((Supplier<?>) loader.loadClass("A").getConstructor().newInstance()).get();
        anchor = choice.in(loader);
        return new WeakReference<>(loader);
    }

    static void check(String label, Anchor choice) throws Throwable {
        WeakReference<Loader> loader = load(choice);
        System.gc();
        line(label, "keeps the loader:", loader.get() != null);
        if (anchor instanceof Throwable) line(((Throwable) anchor).getStackTrace()[0]);
        anchor = null;
        line("then it goes:", collectUntil(() -> loader.refersTo(null)));
    }

    public static void main(String[] args) throws Throwable {
        check("an instance", loader -> loader.loadClass("A").getConstructor().newInstance());
        check("a class", loader -> loader.loadClass("A"));
        check("an empty array", loader -> Array.newInstance(loader.loadClass("A"), 0, 0));
        check("a stack trace", loader -> loader.call("A", "fail"));
        check("a child loader", loader -> new Loader("", loader));
    }
}
