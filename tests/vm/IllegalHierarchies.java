// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;

import support.Loader;

/** Superclasses that are missing, circular, final, sealed or out of reach. */
public class IllegalHierarchies {
    static final String[] SOURCES = {
        "class A extends Missing",
        "class A implements Missing",
        "class A extends A",
        "class A extends B | class B extends C | class C extends A",
        "class interface A implements B | class interface B implements A",
        "class A extends java/lang/String",
        "class A extends java/lang/Runnable",
        "class A implements java/lang/Number",
        "class A extends p/B | class p/B",
        "class A implements p/B | class interface p/B",
        "class A extends jdk/internal/misc/VM",
        "class A extends B | method m ()V | return | class B | method final m ()V | return",
        "class A extends B | method m ()V | return | class B | method private final m ()V | return",
        "class A extends p/B | method m ()V | return | class public p/B | method final m ()V | return",
        "class A extends B | class B | permits A",
        "class A extends B | class B | permits C",
        "class A implements B | class interface B | permits C",
        "class public A extends p/B | class public p/B | permits A",
        "class A implements java/lang/constant/ConstantDesc"};

    public static void main(String[] args) {
        for (String source : SOURCES) {
            Loader loader = new Loader(source);
            attempt(source, () -> loader.loadClass("A"));
            attempt("  again", () -> loader.loadClass("A"));
        }
        attempt("in java.lang", () -> new Loader("class java/lang/A").loadClass("java.lang.A"));
    }
}
