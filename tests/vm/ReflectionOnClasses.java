import static support.Show.line;

import java.util.Map;

/** Names, modifiers and nesting of every kind of class. */
public class ReflectionOnClasses {
    protected static final class Member {}
    private interface Contract {}
    enum Colour { RED {} }
    @interface Marker {}
    record Point(int x) {}
    sealed interface Shape permits Square, Circle {}
    final class Square implements Shape {}
    non-sealed abstract static class Circle implements Shape, Contract {}

    static final Object IN_INITIALISER = new Object() {};
    final Object inConstructor;

    ReflectionOnClasses(int unused) {
        inConstructor = new Contract() {};
    }

    public static void main(String[] args) {
        class Local {}
        for (Class<?> type : new Class<?>[] {ReflectionOnClasses.class, Member.class, Contract.class, Colour.class,
                Colour.RED.getClass(), Marker.class, Point.class, Shape.class, Square.class, Circle.class, Local.class,
                IN_INITIALISER.getClass(), new ReflectionOnClasses(0).inConstructor.getClass(), Member[][].class,
                Local[].class, int.class, void.class, int[].class, Object.class, Map.Entry.class}) {
            line(type.getName(), type.getSimpleName(), type.getCanonicalName(), type.descriptorString(),
                type.getModifiers());
            line(" ", type.getSuperclass(), type.getInterfaces(), type.getPermittedSubclasses(), type.getNestHost());
            line(" ", type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(),
                type.getEnclosingConstructor());
            line(" ", type.isInterface(), type.isEnum(), type.isRecord(), type.isAnnotation(), type.isPrimitive(),
                type.isAnonymousClass(), type.isLocalClass(), Object.class.isAssignableFrom(type),
                type.isInstance(Colour.RED));
        }
        line(ReflectionOnClasses.class.getDeclaredClasses(), Member.class.getNestMembers(),
            Colour.class.getEnumConstants());
    }
}
