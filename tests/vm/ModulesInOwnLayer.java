// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;
import static support.Show.line;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import support.Loader;

/** The VM checks readability and exports between modules that the program defines. */
public class ModulesInOwnLayer {
    static final String CLASSES = """
        class public library/api/Open | method public static get ()Ljava/lang/Object; | ldc 'open | areturn
        class public library/inner/Closed | method public static get ()Ljava/lang/Object; | ldc 'closed | areturn
        """;

    static String client(String name, String target) {
        return "class public " + name + "| method public static run ()Ljava/lang/Object; | invokestatic " + target
            + " get ()Ljava/lang/Object; | areturn |";
    }

    static ModuleReference reference(ModuleDescriptor.Builder builder) {
        return new ModuleReference(builder.build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
    }

    public static void main(String[] args) throws Throwable {
        Map<String, ModuleReference> modules = Map.of(
            "library", reference(ModuleDescriptor.newModule("library").version("1.2").exports("library.api")
                .packages(Set.of("library.inner"))),
            "user", reference(ModuleDescriptor.newModule("user").requires("library").exports("user")),
            "stranger", reference(ModuleDescriptor.newModule("stranger").version("3").exports("stranger")));
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) { return Optional.ofNullable(modules.get(name)); }
            @Override public Set<ModuleReference> findAll() { return Set.copyOf(modules.values()); }
        };
        Loader loader = new Loader(CLASSES + client("user/A", "library/api/Open")
            + client("user/B", "library/inner/Closed")
            + client("user/C", "library/inner/Closed") + client("stranger/A", "library/api/Open")
            + client("stranger/B", "library/api/Open"));
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(),
            modules.keySet());
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()),
            name -> loader);
        Module library = loader.loadClass("library.api.Open").getModule();
        line(library, library.getLayer() == controller.layer());
        attempt("exported and read", () -> loader.call("user.A", "run"));
        attempt("not exported", () -> loader.call("user.B", "run"));
        try {
            loader.call("stranger.A", "run");
        } catch (IllegalAccessError thrown) {
            line("not read, at", thrown.getStackTrace()[0]);
        }
        controller.addExports(library, "library.inner", loader.loadClass("user.A").getModule());
        controller.addReads(loader.loadClass("stranger.A").getModule(), library);
        attempt("exported later", () -> loader.call("user.C", "run"));
        attempt("read later", () -> loader.call("stranger.B", "run"));
    }
}
