// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Field;
import support.Loader;

/** What looks constant but may change is not folded into hot code, or that code is dropped when it changes. */
public class HotCodeSeesFinalsChange {
    static final int WARM = 20_000;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static final Holder HOLDER = new Holder(1);

    static class Holder {
        final int value;

        Holder(int value) { this.value = value; }
    }

    static class Early {
        static final int SEEN = sumBeforeAssignment();
        static final int VALUE = Integer.parseInt("5");

        static int value() { return VALUE; }

        static int sumBeforeAssignment() {
            int sum = 0;
            for (int i = 0; i < WARM; i++) sum += value();
            return sum;
        }
    }

    static PrintStream out() { return System.out; }

    static int target() throws Throwable { return (int) INVOKER.invokeExact(); }

    static int held() { return HOLDER.value; }

    static int setWhileNew(Field field, boolean sets) throws Exception {
        Holder holder = new Holder(1);
        if (sets) field.setInt(holder, 2);
        return holder.value;
    }

    public static void main(String[] args) throws Throwable {
        Field field = Holder.class.getDeclaredField("value");
        field.setAccessible(true);
        PrintStream original = System.out, other = new PrintStream(original);
        int sum = 0;
        for (int i = 0; i < 2 * WARM; i++) {
            sum += (out() == original ? 1 : 1000) + target() + held() + setWhileNew(field, i % 1000 == 0);
            if (i != 2 * WARM - 3) continue;
            System.setOut(other);
            SITE.setTarget(MethodHandles.constant(int.class, 100_000));
            field.setInt(HOLDER, 10_000_000);
        }
        System.setOut(original);
        line(sum, Early.SEEN, Early.value());

        Loader loader = new Loader("""
            version 50 | class public Main | field static final fixed I
            method public static change ()V | iconst_2 | putstatic Main fixed I | return
            method static get ()I | getstatic Main fixed I | ireturn
            method public static sum ()Ljava/lang/Object; | iconst_0 | istore 0 | sipush 30000 | istore 1
            again: | iload 0 | invokestatic Main get ()I | iadd | istore 0 | iinc 1 -1 | iload 1 | ifne again
            iload 0 | invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer; | areturn""");
        line(loader.call("Main", "sum"));
        loader.call("Main", "change");
        line(loader.call("Main", "sum"));
    }
}
