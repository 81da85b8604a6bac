import java.io.InputStream;
import java.lang.module.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

/** Finding and resolving modules, as a launch with -m or -p does. */
final class Modules {
    private Modules() {}

    static void run() throws Throwable {
        try (InputStream input = Object.class.getModule().getResourceAsStream("module-info.class")) {
            LibraryTraining.use(ModuleDescriptor.read(input));
        }
        Path folder = Files.createTempDirectory("modules"), jar = folder.resolve("sample-1.0.jar");
        try (var output = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) {
            for (String name : List.of("sample/First.class", "sample/inner/Second.class", "sample/notes.txt")) {
                output.putNextEntry(new JarEntry(name));
            }
        }
        ModuleFinder path = ModuleFinder.of(folder), all = ModuleFinder.compose(ModuleFinder.ofSystem(), path);
        LibraryTraining.use(Configuration.empty().resolveAndBind(all, ModuleFinder.of(), Set.of("sample")));
        try (ModuleReader reader = path.find("sample").orElseThrow().open()) {
            reader.release(reader.read("sample/First.class").orElseThrow());
        }
        Files.delete(jar);
        Files.delete(folder);
    }
}
