import static support.Show.line;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.Map;

/** Parameter annotations, type annotations and recorded parameter names. */
public class AnnotationsOnParametersAndTypes {
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.PARAMETER) @interface Named { String value(); }
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE,
        ElementType.TYPE_PARAMETER}) @interface Use { int value(); }

    abstract class Sample<@Use(1) T extends @Use(2) Number> extends @Use(3) Object implements @Use(4) Cloneable {
        Map<@Use(5) String, @Use(6) int @Use(7) []> field;

        Sample(@Named("only") int value) {}
        abstract @Use(8) String method(@Use(9) Sample<T> this, int plain, @Named("second") List<@Use(10) ?> list)
            throws @Use(11) Error;
    }

    enum Choice {
        ONE(1);

        Choice(@Named("number") int number) {}
    }

    record Pair(@Named("component") int left, String... rest) {}

    public static void main(String[] args) throws Throwable {
        Method method = Sample.class.getDeclaredMethods()[0];
        TypeVariable<?> variable = Sample.class.getTypeParameters()[0];
        line(variable.getAnnotations(), variable.getAnnotatedBounds(), Sample.class.getAnnotatedSuperclass(),
            Sample.class.getAnnotatedInterfaces(), Sample.class.getDeclaredField("field").getAnnotatedType());
        line(method.getAnnotatedReturnType(), method.getAnnotatedReceiverType(), method.getAnnotatedParameterTypes(),
            method.getAnnotatedExceptionTypes(), method.getParameterAnnotations());
        for (Class<?> type : List.of(Sample.class, Choice.class, Pair.class)) {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            line(constructor.getParameterAnnotations(), constructor.getParameters());
        }
    }
}
