package jdk.internal.util;

import java.io.IOException;
import java.io.InputStream;
import java.io.FileInputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs the app's own code in its zygote: the initialisers of the listed classes, and then the warm-up method. */
final class AppPreloader {
    private static final String LIST_RESOURCE = "META-INF/preloaded-classes";

    private AppPreloader() {}

    /** Returns what went wrong, or null. The last two may be null. */
    static String preload(Class<?> mainClass, String listFile, String warmUp) throws IOException {
        ClassLoader loader = mainClass.getClassLoader();
        if (loader == null || loader == ClassLoader.getPlatformClassLoader()) loader = ClassLoader.getSystemClassLoader();
        for (String name : listedClasses(mainClass, loader, listFile)) {
            try {
                Class.forName(name, true, loader);
            } catch (ClassNotFoundException absent) {
                return "there is no class " + name + " to preload";
            } catch (ExceptionInInitializerError failure) {
                return "initialising " + name + " threw " + describe(failure);
            } catch (Error failure) {
                return "loading " + name + " threw " + describe(failure);
            }
        }
        return warmUp == null ? null : runWarmUp(loader, warmUp);
    }

    private static List<String> listedClasses(Class<?> mainClass, ClassLoader loader, String listFile)
            throws IOException {
        List<String> names = new ArrayList<>();
        if (listFile != null) {
            readList(new FileInputStream(listFile), names);
            return names;
        }
        List<URL> lists = Collections.list(loader.getResources(LIST_RESOURCE));
        for (URL list : lists) readList(list.openStream(), names);
        return lists.isEmpty() ? List.of(mainClass.getName()) : names;
    }

    private static void readList(InputStream list, List<String> names) throws IOException {
        try (list) {
            String text = new String(list.readAllBytes(), StandardCharsets.UTF_8).replace("\ufeff", "");
            for (String name : text.replaceAll("#.*", "").split("\\s+")) {
                if (!name.isEmpty()) names.add(name.replace('/', '.'));
            }
        }
    }

    private static String runWarmUp(ClassLoader loader, String name) {
        int dot = name.lastIndexOf('.');
        try {
            Method method = findMethod(Class.forName(name.substring(0, dot), false, loader), name.substring(dot + 1));
            if (method == null) return "the warm-up " + name + " is not a static method that takes nothing or a String[]";
            method.setAccessible(true);
            method.invoke(null, method.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
            return null;
        } catch (ClassNotFoundException absent) {
            return "there is no class " + name.substring(0, dot) + " for the warm-up";
        } catch (ReflectiveOperationException | Error failure) {
            return "the warm-up " + name + " threw " + describe(failure);
        }
    }

    private static Method findMethod(Class<?> owner, String name) {
        Method found = null;
        for (Method method : owner.getDeclaredMethods()) {
            if (!method.getName().equals(name) || !Modifier.isStatic(method.getModifiers())) continue;
            if (method.getParameterCount() == 0) return method;
            if (method.getParameterCount() == 1 && method.getParameterTypes()[0] == String[].class) found = method;
        }
        return found;
    }

    /** The exception that the app's code threw, and the last place in that code that it passed through. */
    private static String describe(Throwable failure) {
        while ((failure instanceof InvocationTargetException || failure instanceof ExceptionInInitializerError)
                && failure.getCause() != null) {
            failure = failure.getCause();
        }
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (!"java.base".equals(frame.getModuleName())) return failure + ", at " + frame;
        }
        return failure.toString();
    }
}
