import static java.lang.invoke.MethodType.methodType;
import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Handles on every kind of member, invoked exactly and with conversions. */
public class MethodHandlesDirect {
    interface Greeter {
        default String greet() { return "default"; }
        static int utility() { return 3; }
    }

    static class Parent implements Greeter {
        static long shared;
        volatile double real;

        String name() { return "parent"; }
    }

    static class Child extends Parent {
        Child(int unused) {}
        @Override String name() { return "child"; }
        private static float mix(byte b, long j, float f, char c, double d,
            boolean z) { return z ? (float) (b + j + f + c + d) : 0; }
    }

    static class Lazy {
        static { line("initialised"); }
        static void touch() {}
    }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Child child = (Child) lookup.findConstructor(Child.class, methodType(void.class, int.class)).invokeExact(1);
        MethodHandle name = lookup.findVirtual(Parent.class, "name", text);
        line((String) name.invokeExact((Parent) child), name.invoke(new Parent()),
            lookup.findVirtual(Greeter.class, "greet", text).invoke(child),
            MethodHandles.privateLookupIn(Child.class, lookup).findSpecial(Parent.class, "name", text, Child.class)
            .invoke(child),
            (long) lookup.findStatic(Greeter.class, "utility", methodType(int.class)).invoke(),
            lookup.revealDirect(name));
        MethodHandle mix = lookup.unreflect(Child.class.getDeclaredMethod("mix", byte.class, long.class, float.class,
            char.class, double.class, boolean.class));
        line((float) mix.invokeExact((byte) -1, 2L, 3f, 'a', 0.5, true),
            mix.invokeWithArguments((byte) 1, 1, 1, 'a', 1, true));
        lookup.findSetter(Child.class, "real", double.class).invoke(child, 2);
        lookup.findStaticSetter(Parent.class, "shared", long.class).invokeExact(-5L);
        line(lookup.findGetter(Parent.class, "real", double.class).invoke(child),
            lookup.findStaticGetter(Child.class, "shared", long.class).invoke());
        line(MethodHandles.publicLookup().findVirtual(int[].class, "clone",
            methodType(Object.class)).invoke(new int[] {1}),
            lookup.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class)).invoke(1, "two"),
            MethodHandles.reflectAs(Method.class, name));
        MethodHandle touch = lookup.findStatic(Lazy.class, "touch", methodType(void.class));
        line("found");
        touch.invokeExact();
        attempt("inexact", () -> (String) name.invokeExact(child));
        attempt("a misfit", () -> name.invoke((Object) "text"));
        attempt("no receiver", () -> name.invoke((Parent) null));
        attempt("missing", () -> lookup.findVirtual(Parent.class, "missing", text));
        attempt("not static", () -> lookup.findStatic(Parent.class, "name", text));
        attempt("not public", () -> MethodHandles.publicLookup().findVirtual(Parent.class, "name", text));
    }
}
