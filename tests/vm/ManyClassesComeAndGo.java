// options: -Xmx32m
// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import java.util.function.IntSupplier;
import support.Assembler;
import support.Loader;

/** A thousand classes are defined, used and dropped in a small heap. */
public class ManyClassesComeAndGo {
    public static void main(String[] args) throws Throwable {
        byte[] bytes = Assembler.assembleOne("""
            class public A implements java/util/function/IntSupplier | constructor | field static ballast [B
            method static <clinit> ()V | ldc 100000 | newarray 8 | putstatic A ballast [B | return
            method public getAsInt ()I | getstatic A ballast [B | arraylength | ireturn
            """);
        long total = 0;
        for (int i = 0; i < 1000; i++) {
            total += ((IntSupplier) new Loader("").define("A", bytes).getConstructor().newInstance()).getAsInt();
        }
        line(total);
    }
}
