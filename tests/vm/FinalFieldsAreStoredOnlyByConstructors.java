// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.explain;

import support.Loader;

/** From version 53 on, a constructor's store to a final field does not open the way for another method's. */
public class FinalFieldsAreStoredOnlyByConstructors {
    public static void main(String[] args) throws Throwable {
        for (int version : new int[] {52, 53, 61}) {
            Loader loader = new Loader("version " + version + """

                class public Main | field final fixed I
                method public <init> ()V | aload 0 | invokespecial java/lang/Object <init> ()V
                aload 0 | iconst_1 | putfield Main fixed I | return
                method public static change ()V | new Main | dup | invokespecial Main <init> ()V
                iconst_2 | putfield Main fixed I | return""");
            for (int round = 0; round < 2; round++) explain("version " + version, () -> loader.call("Main", "change"));
        }
    }
}
