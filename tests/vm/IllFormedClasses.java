// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;

import support.Assembler;
import support.Loader;

/** Illegal flags, names and descriptors get a ClassFormatError. */
public class IllFormedClasses {
    static final String[] CLASSES = {
        "class final abstract A",
        "class interface final A",
        "class interface A extends java/lang/Number",
        "class A implements java/lang/Cloneable java/lang/Cloneable",
        "class A extends [I",
        "class a;b",
        "class A | field f I | field f I",
        "class A | field public private f I",
        "class A | field final volatile f I",
        "class A | field f V",
        "class A | field f Lunfinished",
        "class A | field a.b I",
        "class A | field static f I 'text",
        "class interface A | field f I",
        "class A | method m ()V | return | method m ()V | return",
        "class A | method noCode ()V",
        "class A | method native m ()V | return",
        "class abstract A | method abstract static m ()V",
        "class A | method static <init> ()V | return",
        "class A | method <init> ()I | iconst_0 | ireturn",
        "class A | method <m> ()V | return",
        "class A | method static m (JJ)V | limits 0 3 | return",
        "class A | method native m (" + "I".repeat(255) + ")V",
        "class A | field f " + "[".repeat(256) + "I",
        "class interface A | method protected abstract m ()V",
        "version 51 | class interface A | method public m ()V | return"};

    public static void main(String[] args) {
        for (String source : CLASSES) attempt(source, () -> new Loader("").define(null, Assembler.assembleOne(source)));
    }
}
