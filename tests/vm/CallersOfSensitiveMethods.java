import static java.lang.invoke.MethodType.methodType;
import static support.Show.line;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A caller-sensitive method sees past reflection and method handles, and each class that names one gets its own. */
public class CallersOfSensitiveMethods {
    static class First {
        static final Supplier<Lookup> LOOKUP = MethodHandles::lookup;
    }

    static class Second {
        static final Supplier<Lookup> LOOKUP = MethodHandles::lookup;
    }

    public static void main(String[] args) throws Throwable {
        Method reflected = MethodHandles.class.getMethod("lookup");
        for (int i = 0; i < 20; i++) {
            line(reflected.invoke(null));
        }
        describe(First.LOOKUP.get().lookupClass());
        describe(Second.LOOKUP.get().lookupClass());
        Lookup lookup = MethodHandles.lookup();
        describe(((Lookup) lookup.unreflect(reflected).invokeExact()).lookupClass());

        for (Class<?> named : List.of(List.class, ArrayList.class, String.class)) {
            for (String name : List.of("toString", "getClass", named == String.class ? "chars" : "stream")) {
                Method method = (named == List.class && !name.equals("stream") ? Object.class : named).getMethod(name);
                MethodHandle found = lookup.findVirtual(named, name, methodType(method.getReturnType()));
                line(lookup.revealDirect(found), lookup.revealDirect(lookup.unreflect(method)));
            }
        }
        line(java.sql.Date.class.getProtectionDomain().getCodeSource());
        line(String.class.getProtectionDomain().getCodeSource());
    }

    static void describe(Class<?> caller) {
        ProtectionDomain own = CallersOfSensitiveMethods.class.getProtectionDomain();
        line(caller.getName().replaceAll("(\\$\\d+)?/.*", ""), caller.isHidden(), caller.getProtectionDomain() == own);
    }
}
