// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Collecting.collectUntil;
import static support.Show.line;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import support.Assembler;

/** A hidden class goes by itself, unless it was defined as strong. */
public class HiddenClassesAreUnloaded {
    static WeakReference<Class<?>> define(Lookup.ClassOption... options) throws IllegalAccessException {
        byte[] bytes = Assembler.assembleOne("class Ghost");
        return new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass());
    }

    public static void main(String[] args) throws Throwable {
        WeakReference<Class<?>> weak = define(), strong = define(Lookup.ClassOption.STRONG);
        line(collectUntil(() -> weak.refersTo(null)), strong.refersTo(null));
    }
}
