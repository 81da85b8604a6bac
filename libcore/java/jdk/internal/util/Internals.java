package jdk.internal.util;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import jdk.internal.misc.Unsafe;

/** Reaches the private state of the JDK's classes by name, without initialising any of them. */
public final class Internals {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private Internals() {}

    /** The class, if its module is there and it has been initialised; or else null. */
    static Class<?> initializedClass(String name) {
        try {
            Class<?> found = Class.forName(name, false, ClassLoader.getSystemClassLoader());
            return UNSAFE.shouldBeInitialized(found) ? null : found;
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    /** The value of a static field, or null if its class has not been initialised. */
    static Object staticValue(String className, String name) throws ReflectiveOperationException {
        Class<?> owner = initializedClass(className);
        return owner == null ? null : field(owner, name).get(null);
    }

    public static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    public static Method method(Class<?> owner, String name, Class<?>... parameters) throws NoSuchMethodException {
        Method method = owner.getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }
}
