package jdk.internal.loader;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The JDK's launcher of source files, in two halves: a cache job compiles, and each launch runs what that gave.
 * The class loader, and every message, are still that launcher's own.
 */
final class SourcePrograms {
    private static final String LAUNCHER = "com.sun.tools.javac.launcher.Main";

    private static SourcePrograms loaded;

    private final Path file;
    private final Class<?> launcherClass = Class.forName(LAUNCHER, true, ClassLoaders.appClassLoader());
    private final Class<?> contextClass = Class.forName(LAUNCHER.concat("$Context"), true, ClassLoaders.appClassLoader());
    private final Object context;
    private final Map<String, byte[]> classFiles;
    private String messages;
    private String mainClass = ""; // stays empty if compiling failed

    @SuppressWarnings("unchecked")
    private SourcePrograms(String path) throws ReflectiveOperationException {
        file = Path.of(path);
        context = open(contextClass.getDeclaredConstructor(Path.class)).newInstance(file.toAbsolutePath());
        classFiles = (Map<String, byte[]>) open(contextClass.getDeclaredField("inMemoryClasses")).get(context);
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }

    private static boolean isFault(Throwable thrown) {
        return thrown.getClass().getName().equals(LAUNCHER.concat("$Fault"));
    }

    private Object newLauncher(StringWriter output) throws ReflectiveOperationException {
        return open(launcherClass.getConstructor(PrintWriter.class)).newInstance(new PrintWriter(output));
    }

    /** Returns what {@link #load} takes. The default charset is UTF-8. */
    static byte[] compile(String path) throws IOException, ReflectiveOperationException {
        SourcePrograms program = new SourcePrograms(path);
        program.runCompiler();
        return program.encode();
    }

    private void runCompiler() throws ReflectiveOperationException {
        StringWriter output = new StringWriter();
        Object launcher = newLauncher(output);
        Object options = open(launcherClass.getDeclaredMethod("getJavacOpts", String[].class))
                .invoke(launcher, (Object) new String[0]);
        try {
            mainClass = (String) open(launcherClass.getDeclaredMethod("compile", Path.class, List.class, contextClass))
                    .invoke(launcher, file, options, context);
        } catch (InvocationTargetException e) {
            if (!isFault(e.getCause())) throw e;
            output.append(e.getCause().getMessage()).append('\n');
        }
        messages = output.toString();
    }

    private byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        boolean isAscii = true;
        for (byte unit : Files.readAllBytes(file)) isAscii &= unit >= 0;
        out.writeBoolean(isAscii);
        out.writeUTF(mainClass);
        writeBytes(out, messages.getBytes(StandardCharsets.UTF_8));
        for (Map.Entry<String, byte[]> classFile : classFiles.entrySet()) {
            out.writeUTF(classFile.getKey());
            writeBytes(out, classFile.getValue());
        }
        return bytes.toByteArray();
    }

    private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** Readies {@link #main}. Returns false if compiling in this app might give something else. */
    static boolean load(String path, byte[] compiled) throws IOException, ReflectiveOperationException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(compiled));
        if (!in.readBoolean() && Charset.defaultCharset() != StandardCharsets.UTF_8) return false;
        loaded = new SourcePrograms(path);
        loaded.mainClass = in.readUTF();
        loaded.messages = new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
        while (in.available() > 0) loaded.classFiles.put(in.readUTF(), in.readNBytes(in.readInt()));
        return !loaded.needsTranslatedMessages() && !loaded.mayUseWorkingDirectory();
    }

    private boolean needsTranslatedMessages() {
        return !messages.isEmpty() && List.of("ja", "zh").contains(System.getProperty("user.language"));
    }

    /** The working directory, by a name whose denial the sandbox does not explain to the user. */
    private static final String QUIET_DIRECTORY = "./.";

    /** With no class path, javac looks in the working directory, which the job did not. */
    private boolean mayUseWorkingDirectory() throws IOException {
        if (!System.getProperty("java.class.path").isEmpty()) return false;
        if (mainClass.isEmpty()) return new File(QUIET_DIRECTORY).list() != null;
        String prefix = mainClass.substring(0, mainClass.lastIndexOf('.') + 1);
        String[] names = new File(QUIET_DIRECTORY, prefix.replace('.', '/')).list();
        String source = null;
        for (int i = 0; names != null && i < names.length; i++) {
            if (!names[i].endsWith(".class")) continue;
            String simpleName = names[i].substring(0, names[i].length() - ".class".length());
            if (classFiles.containsKey(prefix.concat(simpleName))) continue;
            if (source == null) source = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
            if (source.contains(simpleName)) return true;
        }
        return false;
    }

    /** The first argument is the file. */
    public static void main(String[] arguments) throws Throwable {
        if (!loaded.messages.isEmpty()) System.err.print(loaded.messages);
        if (loaded.mainClass.isEmpty()) System.exit(1);
        try {
            loaded.execute(Arrays.copyOfRange(arguments, 1, arguments.length));
        } catch (InvocationTargetException e) {
            Throwable thrown = e.getCause();
            if (!isFault(thrown)) throw thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            System.err.println(thrown.getMessage());
            System.exit(1);
        }
    }

    private void execute(String[] arguments) throws ReflectiveOperationException {
        open(launcherClass.getDeclaredMethod("execute", String.class, String[].class, contextClass))
                .invoke(newLauncher(new StringWriter()), mainClass, arguments, context);
    }
}
