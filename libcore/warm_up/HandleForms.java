import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatFactory;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.Supplier;

/** A method handle needs generated forms that depend on its kind, on its basic types, and on how it was combined. */
final class HandleForms {
    private static final Class<?>[] BASIC_TYPES = {Object.class, int.class, long.class, double.class};

    private Object reference;
    private int number;
    private long wide;

    private HandleForms() {}

    private HandleForms(Object a) {}

    private HandleForms(Object a, Object b) {}

    private HandleForms(int a) {}

    static void run() throws Throwable {
        direct();
        for (int count = 1; count <= 4; count++) combine(count);
        bind();
        access();
        bootstrap();
    }

    private static void direct() throws Throwable {
        for (Class<?> common : List.of(Math.class, Integer.class, Long.class, Double.class, String.class, Objects.class,
                List.class, Map.class, ArrayList.class)) {
            for (Method method : common.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) lookup().unreflect(method);
            }
        }
        for (var constructor : HandleForms.class.getDeclaredConstructors()) lookup().unreflectConstructor(constructor);
        for (var field : HandleForms.class.getDeclaredFields()) {
            lookup().unreflectGetter(field);
            if (!Modifier.isFinal(field.getModifiers())) lookup().unreflectSetter(field);
        }
    }

    private static Object first(Object[] values) {
        return values[0];
    }

    private static MethodHandle taking(int count) throws ReflectiveOperationException {
        return lookup().findStatic(HandleForms.class, "first", methodType(Object.class, Object[].class))
                .asCollector(Object[].class, count);
    }

    private static void combine(int count) throws Throwable {
        MethodHandle target = taking(count), unary = taking(1);
        MethodHandle test = lookup().findStatic(Objects.class, "nonNull", methodType(boolean.class, Object.class));
        for (MethodHandle combined : List.of(target, target.bindTo(""), insertArguments(target, count - 1, ""),
                filterArguments(target, 0, unary), filterArguments(target, count - 1, unary),
                filterReturnValue(target, unary), dropArguments(target, 0, Object.class),
                guardWithTest(test, target, target), permuteArguments(target, unary.type(), new int[count]),
                dropArguments(constant(Object.class, ""), 0, target.type().parameterList()))) {
            combined.invokeWithArguments(Collections.nCopies(combined.type().parameterCount(), ""));
        }
        for (Class<?> type : BASIC_TYPES) {
            MethodType changed = target.type().changeParameterType(count - 1, type);
            WarmUp.use(target.asType(changed).asType(target.type()), dropArguments(target, 0, type),
                    target.asType(target.type().changeReturnType(type)).asType(target.type()));
        }
    }

    /** Each number of bound values has a class of its own. */
    private static void bind() throws Throwable {
        MethodHandle bound = taking(10);
        while (bound.type().parameterCount() > 0) bound = bound.bindTo("");
        WarmUp.use(bound.invoke());
    }

    /** All var handles of a kind share a table of the methods for their modes, which asking fills. */
    private static void access() throws ReflectiveOperationException {
        for (var field : Variables.class.getDeclaredFields()) {
            for (VarHandle handle : List.of(lookup().unreflectVarHandle(field),
                    arrayElementVarHandle(field.getType().arrayType()))) {
                for (var mode : VarHandle.AccessMode.values()) handle.isAccessModeSupported(mode);
            }
        }
    }

    static final class Variables {
        static int count;
        Object reference;
        int number;
        long wide;
        boolean flag;
    }

    /** The VM links ordinary call sites itself, but some libraries call these. */
    private static void bootstrap() throws Throwable {
        MethodHandle body = lookup().findStatic(Objects.class, "requireNonNull", MethodType.genericMethodType(1));
        MethodType get = MethodType.genericMethodType(0);
        WarmUp.use(LambdaMetafactory.metafactory(lookup(), "get", methodType(Supplier.class, Object.class), get, body, get)
                .getTarget().invoke(""));
        WarmUp.use(StringConcatFactory.makeConcat(lookup(), "join", methodType(String.class, Object.class, int.class))
                .getTarget().invoke("", 1));
    }
}
