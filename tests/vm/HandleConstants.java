// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;
import static support.Show.attempt;

import support.Loader;

/** Each kind of method handle can be loaded as a constant. */
public class HandleConstants {
    public static void main(String[] args) throws Throwable {
        for (String handle : new String[] {
            "getfield Main own I", "putfield Main own I", "getstatic Main shared J", "putstatic Main shared J",
            "invokevirtual java/lang/String length ()I", "invokestatic java/lang/Math abs (D)D",
            "invokespecial Main secret ()V", "newinvokespecial Main <init> ()V", "invokestatic Main missing ()V",
            "getstatic Main missing I", "getstatic Main own I", "getfield java/lang/String hash I"}) {
            Loader loader = new Loader("main | ldc handle " + handle
                + "| areturn | constructor | field own I | field static shared J | method private secret ()V | return");
            attempt(handle, () -> loader.call("Main", "run") + " "
                + (loader.call("Main", "run") == loader.call("Main", "run")));
        }
        runAssembly("a method type", "main | ldc type (I[Ljava/lang/String;)J | areturn");
    }
}
