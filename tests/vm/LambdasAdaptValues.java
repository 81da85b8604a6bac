// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static support.Show.attempt;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import support.Loader;

/** Each pair of types, as an argument and as a result: widened, boxed, unboxed, cast, or refused at linking. */
public class LambdasAdaptValues {
    record Type(String descriptor, Object sample) {
        String operation(String name) {
            int kind = "JFD".indexOf(descriptor.charAt(0));
            return (descriptor.length() > 1 ? "a" : kind < 0 ? "i" : "lfd".substring(kind, kind + 1)) + name;
        }
    }

    static final Type OBJECT = new Type("Ljava/lang/Object;", 7), LONG = new Type("J", -1L << 40);
    static final List<Type> TYPES = List.of(new Type("Z", true), new Type("B", (byte) -3), new Type("C", '\ufffe'),
        new Type("S", (short) -300), new Type("I", 16777217), LONG, new Type("F", 1.1f), new Type("D", -2.5),
        new Type("Ljava/lang/Integer;", -5), new Type("Ljava/lang/Character;", 'x'),
        new Type("Ljava/lang/Boolean;", false), new Type("Ljava/lang/Number;", 2.75), OBJECT,
        new Type("Ljava/lang/Comparable;", "text"), new Type("Ljava/lang/Void;", null));
    static final String METAFACTORY = " handle invokestatic java/lang/invoke/LambdaMetafactory metafactory "
        + "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
        + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)"
        + "Ljava/lang/invoke/CallSite;";

    record Case(String declared, String dynamic, Object argument) {}

    static String signature(Type parameter, Type result) {
        return "(" + parameter.descriptor + ")" + result.descriptor;
    }

    static List<Case> casesFor(Type body) {
        List<Case> cases = new ArrayList<>();
        for (Type other : TYPES) {
            Type erased = other.descriptor.length() > 1 ? OBJECT : other;
            cases.add(new Case(signature(erased, body), signature(other, body), other.sample));
            cases.add(new Case(signature(body, other), signature(body, other), body.sample));
            cases.add(new Case(signature(body, erased == OBJECT ? LONG : OBJECT), signature(body, other), body.sample));
        }
        return cases;
    }

    static Object call(Object lambda, Object argument) throws Throwable {
        Method method = lambda.getClass().getDeclaredMethods()[0];
        method.setAccessible(true);
        try {
            Object result = method.invoke(lambda, argument);
            return result == null ? null : result.getClass().getSimpleName() + " " + String.valueOf(result).hashCode();
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    public static void main(String[] args) {
        for (Type body : TYPES) {
            List<Case> cases = casesFor(body);
            String identity = "identity " + signature(body, body);
            StringBuilder source = new StringBuilder("class public Main | method static " + identity + " | "
                + body.operation("load 0 | ") + body.operation("return"));
            for (int i = 0; i < cases.size(); i++) {
                source.append(" | method public static make" + i + " ()Ljava/lang/Object; | invokedynamic call "
                    + "()Ljava/lang/Cloneable;" + METAFACTORY + " type " + cases.get(i).declared
                    + " handle invokestatic Main " + identity + " type " + cases.get(i).dynamic + " | areturn");
            }
            Loader loader = new Loader(source.toString());
            int number = 0;
            for (Case each : cases) {
                String maker = "make" + number++;
                attempt(body.descriptor + " as " + each.dynamic + " in " + each.declared,
                    () -> call(loader.call("Main", maker), each.argument));
            }
        }
    }
}
