// options: --add-opens java.base/java.util=ALL-UNNAMED --add-exports java.base/jdk.internal.misc=ALL-UNNAMED

import static support.Show.attempt;
import static support.Show.line;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** The boot layer, strong encapsulation, and the options that relax it. */
public class ModulesOfTheJdk {
    public static void main(String[] args) throws Throwable {
        Module base = String.class.getModule(), own = ModulesOfTheJdk.class.getModule();
        line(base, int[].class.getModule(), java.sql.Date.class.getModule(), own.isNamed(), own.canRead(base),
            base.canRead(own));
        for (String name : List.of("java.lang", "java.util", "jdk.internal.misc", "sun.nio.ch")) {
            line(name, base.isExported(name), base.isExported(name, own), base.isOpen(name, own));
        }
        attempt("a closed package", () -> String.class.getDeclaredField("value").setAccessible(true));
        attempt("an opened package", () -> ArrayList.class.getDeclaredField("size").setAccessible(true));
        line(jdk.internal.misc.VM.isBooted());
        line(ModuleLayer.boot().modules().stream().map(Module::getName).sorted().toList());
        line(Class.forName(base, "java.util.BitSet"), Class.forName(base, "java.sql.Date"));
        line(ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().map(each -> each.type().getName())
            .sorted().toList());
    }
}
