// options: -Xmx32m
// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import support.Assembler;
import support.Loader;

/** Code that names a class keeps it loaded while it runs, and not afterwards. */
public class CompiledCodeLetsClassesGo {
    static WeakReference<Class<?>> watched;
    static boolean collects;

    public static int visit() {
        if (!collects) return 0;
        System.gc();
        return watched.get() != null ? 1 : 0;
    }

    static long callOften(IntSupplier supplier) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) total += supplier.getAsInt();
        return total;
    }

    static IntSupplier warmed(byte[] bytes) throws Exception {
        IntSupplier supplier = (IntSupplier) new Loader("").define("A", bytes).getConstructor().newInstance();
        watched = new WeakReference<>(supplier.getClass());
        collects = false;
        if (callOften(supplier) != 20_000L * 1_000_000) line("wrong total");
        return supplier;
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = Assembler.assembleOne("""
            class public A implements java/util/function/IntSupplier | constructor | field static final ballast [B
            method static <clinit> ()V | ldc 1000000 | newarray 8 | putstatic A ballast [B | return
            method public getAsInt ()I | invokestatic CompiledCodeLetsClassesGo visit ()I
            getstatic A ballast [B | arraylength | iadd | ireturn
            """);
        for (int i = 0; i < 60; i++) warmed(bytes);
        IntSupplier supplier = warmed(bytes);
        collects = true;
        line(supplier.getAsInt());
        supplier = null;
        for (int i = 0; i < 100 && watched.get() != null; i++) {
            System.gc();
            Thread.sleep(10);
        }
        line(watched.get() == null ? "unloaded" : "still loaded");
    }
}
