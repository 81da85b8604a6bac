import static support.Show.line;

import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** Every kind of element value, with defaults, inheritance, repetition and retention. */
public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Everything {
        boolean z() default true;
        byte b() default -1;
        char c() default 'é';
        short s() default -2;
        int i() default 3;
        long j() default Long.MIN_VALUE;
        float f() default -0f;
        double d() default Double.NaN;
        String text() default "a\0\u20ac";
        Class<?>[] types() default {void.class, int[].class, String.class};
        Thread.State state() default Thread.State.NEW;
        Tag[] tags() default @Tag("inner");
        long[] none() default {};
    }

    @Retention(RetentionPolicy.RUNTIME) @Repeatable(Tags.class) @interface Tag { String value(); }
    @Retention(RetentionPolicy.RUNTIME) @interface Tags { Tag[] value(); }
    @interface Invisible {}

    @Everything(i = 300_000, d = 1.5, text = "given", types = {}, tags = {@Tag("a"), @Tag("b")})
    @Tag("first")
    @Tag("second")
    @Invisible
    static class Parent {
        @Tag("field") int field;

        @Tag("constructor") Parent() {}
        @Everything void method() {}
    }

    static class Child extends Parent {}

    public static void main(String[] args) throws Throwable {
        Method[] elements = Everything.class.getDeclaredMethods();
        Arrays.sort(elements, Comparator.comparing(Method::getName));
        Everything inherited = Child.class.getAnnotation(Everything.class);
        for (Method element : elements) line(element.getName(), element.getDefaultValue(), element.invoke(inherited));
        line(Parent.class.getAnnotationsByType(Tag.class), Parent.class.getAnnotations().length,
            Child.class.getAnnotations().length);
        line(Parent.class.getDeclaredField("field").getAnnotations(),
            Parent.class.getDeclaredConstructor().getAnnotations());
        Everything plain = Parent.class.getDeclaredMethod("method").getAnnotation(Everything.class);
        line(plain.equals(inherited), plain.equals(plain), plain.annotationType(),
            Tag.class.getMethod("value").getDefaultValue());
        line(Runnable.class.getAnnotations(), Thread.class.getMethod("stop").getAnnotation(Deprecated.class).since());
    }
}
