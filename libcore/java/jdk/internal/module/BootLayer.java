package jdk.internal.module;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import jdk.internal.loader.BootLoader;
import jdk.internal.loader.BuiltinClassLoader;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.module.ServicesCatalog.ServiceProvider;
import jdk.internal.util.Internals;

/**
 * Turns the image's boot layer, which has the default modules, into the one that -m, -p and --add-modules ask for. The
 * JDK's resolver decides which modules there are. Those that the image has already stay, with their classes and code.
 *
 * <p>After an exception the layer is in no usable state. The VM then boots from nothing, which gives java's message.
 */
final class BootLayer {
    private static final Method FINDER_FOR, ADD_MODULES, CHECK_SPLIT_PACKAGES, CHECK_INCUBATING, INIT_EXPORTS_AND_OPENS;
    private static final Object BOOT_LOADER;
    private static final Constructor<Module> NEW_MODULE;
    private static final Field UNLIMITED_FINDER, LAYER_CONFIGURATION, LAYER_NAMES, LAYER_MODULES, LAYER_SERVICES,
            LOADERS_PACKAGES, LOADER_MODULES, CATALOG_PROVIDERS;

    /** All of the JDK's modules. The image's have the very descriptors that their Module objects have. */
    private static final KnownModules SYSTEM = new KnownModules();
    private static final Set<String> DEFAULT_ROOTS;

    static {
        try {
            Class<?> bootstrap = ModuleBootstrap.class;
            FINDER_FOR = Internals.method(bootstrap, "finderFor", String.class);
            ADD_MODULES = Internals.method(bootstrap, "addModules");
            CHECK_SPLIT_PACKAGES =
                    Internals.method(bootstrap, "checkSplitPackages", Configuration.class, Function.class);
            CHECK_INCUBATING = Internals.method(bootstrap, "checkIncubatingStatus", Configuration.class);
            UNLIMITED_FINDER = Internals.field(bootstrap, "unlimitedFinder");
            INIT_EXPORTS_AND_OPENS = Internals.method(Module.class, "initExportsAndOpens", Module.class,
                    Map.class, Map.class, List.class);
            NEW_MODULE = Module.class.getDeclaredConstructor(ModuleLayer.class, ClassLoader.class,
                    ModuleDescriptor.class, URI.class);
            NEW_MODULE.setAccessible(true);
            LAYER_CONFIGURATION = Internals.field(ModuleLayer.class, "cf");
            LAYER_NAMES = Internals.field(ModuleLayer.class, "nameToModule");
            LAYER_MODULES = Internals.field(ModuleLayer.class, "modules");
            LAYER_SERVICES = Internals.field(ModuleLayer.class, "servicesCatalog");
            LOADERS_PACKAGES = Internals.field(BuiltinClassLoader.class, "packageToModule");
            LOADER_MODULES = Internals.field(BuiltinClassLoader.class, "nameToModule");
            BOOT_LOADER = Internals.field(ClassLoaders.class, "BOOT_LOADER").get(null);
            CATALOG_PROVIDERS = Internals.field(ServicesCatalog.class, "map");
        } catch (ReflectiveOperationException e) {
            throw new InternalError(e);
        }
        for (ModuleReference reference : SystemModuleFinders.ofSystem().findAll()) SYSTEM.add(reference);
        for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) SYSTEM.add(module.reference());
        DEFAULT_ROOTS = DefaultRoots.compute(SYSTEM);
    }

    private static final class KnownModules implements ModuleFinder {
        private final Map<String, ModuleReference> byName = new HashMap<>();

        void add(ModuleReference reference) {
            byName.put(reference.descriptor().name(), reference);
        }

        @Override
        public Optional<ModuleReference> find(String name) {
            return Optional.ofNullable(byName.get(name));
        }

        @Override
        public Set<ModuleReference> findAll() {
            return Set.copyOf(byName.values());
        }
    }

    private BootLayer() {}

    /** Makes the VM forget the module, its packages and its classes. It throws if one of those is initialised. */
    private static native void undefine(Module module);

    static void fit() throws ReflectiveOperationException {
        ModuleLayer layer = ModuleLayer.boot();
        ModuleFinder modulePath = (ModuleFinder) FINDER_FOR.invoke(null, "jdk.module.path");
        String main = System.getProperty("jdk.module.main");
        Set<String> added = as(ADD_MODULES.invoke(null));
        if (modulePath == null && main == null && hasAll(layer, added)) return;

        ModuleFinder finder = modulePath == null ? SYSTEM : ModuleFinder.compose(SYSTEM, modulePath);
        Configuration configuration = Modules.newBootLayerConfiguration(finder, roots(main, added, modulePath), null);
        Function<String, ClassLoader> loaders = ModuleLoaderMap.mappingFunction(configuration);
        if (modulePath != null) CHECK_SPLIT_PACKAGES.invoke(null, configuration, loaders);
        replaceModules(layer, configuration, loaders);
        UNLIMITED_FINDER.set(null, new ModuleBootstrap.SafeModuleFinder(finder));
        CHECK_INCUBATING.invoke(null, configuration);
    }

    @SuppressWarnings("unchecked")
    private static <T> T as(Object value) {
        return (T) value;
    }

    private static boolean hasAll(ModuleLayer layer, Set<String> names) {
        for (String name : names) {
            if (!name.equals("ALL-DEFAULT") && layer.findModule(name).isEmpty()) return false;
        }
        return true;
    }

    private static Set<String> roots(String main, Set<String> added, ModuleFinder modulePath) {
        Set<String> roots = new HashSet<>(added);
        if (roots.remove("ALL-DEFAULT") || main == null) roots.addAll(DEFAULT_ROOTS);
        if (roots.remove("ALL-SYSTEM")) roots.addAll(SYSTEM.byName.keySet());
        if (roots.remove("ALL-MODULE-PATH") && modulePath != null) {
            for (ModuleReference reference : modulePath.findAll()) roots.add(reference.descriptor().name());
        }
        if (main != null) roots.add(main);
        return roots;
    }

    private static void replaceModules(ModuleLayer layer, Configuration configuration,
            Function<String, ClassLoader> loaders) throws ReflectiveOperationException {
        Map<String, Module> before = as(LAYER_NAMES.get(layer)), after = new HashMap<>(), fresh = new HashMap<>();
        for (Module module : before.values()) {
            if (configuration.findModule(module.getName()).isPresent()) {
                after.put(module.getName(), module);
            } else {
                remove(module);
            }
        }
        for (ResolvedModule resolved : configuration.modules()) {
            String name = resolved.name();
            if (!after.containsKey(name)) fresh.put(name, define(layer, resolved.reference(), loaders.apply(name)));
        }
        after.putAll(fresh);
        for (ResolvedModule resolved : configuration.modules()) {
            Module module = after.get(resolved.name());
            if (fresh.containsKey(resolved.name())) {
                connectFresh(module, resolved, after);
            } else {
                connectToFresh(module, resolved, fresh);
            }
        }
        LAYER_CONFIGURATION.set(layer, configuration);
        LAYER_NAMES.set(layer, Map.copyOf(after));
        LAYER_MODULES.set(layer, null);
        LAYER_SERVICES.set(layer, null);
    }

    /** Null for the application's loader, whose modules' providers are found through the layer. */
    private static ServicesCatalog catalogOf(ClassLoader loader) {
        if (loader == null) return BootLoader.getServicesCatalog();
        return loader == ClassLoaders.platformClassLoader() ? ServicesCatalog.getServicesCatalog(loader) : null;
    }

    private static void remove(Module module) throws ReflectiveOperationException {
        undefine(module);
        ClassLoader loader = module.getClassLoader();
        Object owner = loader != null ? loader : BOOT_LOADER;
        Map<String, ?> modules = as(LOADER_MODULES.get(owner)), packages = as(LOADERS_PACKAGES.get(null));
        modules.remove(module.getName());
        for (String name : module.getPackages()) packages.remove(name);

        ServicesCatalog catalog = catalogOf(loader);
        if (catalog == null) return;
        Map<String, List<ServiceProvider>> services = as(CATALOG_PROVIDERS.get(catalog));
        for (ModuleDescriptor.Provides provides : module.getDescriptor().provides()) {
            List<ServiceProvider> providers = services.get(provides.service());
            for (ServiceProvider provider : new ArrayList<>(providers)) {
                if (provider.module() == module) providers.remove(provider);
            }
        }
    }

    private static Module define(ModuleLayer layer, ModuleReference reference, ClassLoader loader)
            throws ReflectiveOperationException {
        if (loader != ClassLoaders.appClassLoader() && SYSTEM.find(reference.descriptor().name()).isEmpty()) {
            throw new IllegalArgumentException("a module on the module path has a name that is the JDK's");
        }
        if (loader == null) {
            BootLoader.loadModule(reference);
        } else {
            ((BuiltinClassLoader) loader).loadModule(reference);
        }
        URI location = reference.location().orElse(null);
        Module module = NEW_MODULE.newInstance(layer, loader, reference.descriptor(), location);
        ServicesCatalog catalog = catalogOf(loader);
        if (catalog != null) catalog.register(module);
        return module;
    }

    private static void connectFresh(Module module, ResolvedModule resolved, Map<String, Module> all)
            throws ReflectiveOperationException {
        for (ResolvedModule other : resolved.reads()) Modules.addReads(module, all.get(other.name()));
        ModuleDescriptor descriptor = module.getDescriptor();
        if (descriptor.isAutomatic()) {
            Modules.addReadsAllUnnamed(module);
        } else if (!descriptor.isOpen()) {
            INIT_EXPORTS_AND_OPENS.invoke(null, module, Map.of(), all, List.of());
        }
    }

    /** A module of the image may name one that was absent, as a friend or as an optional dependency. */
    private static void connectToFresh(Module module, ResolvedModule resolved, Map<String, Module> fresh) {
        if (fresh.isEmpty()) return;
        for (ResolvedModule other : resolved.reads()) {
            if (fresh.containsKey(other.name())) Modules.addReads(module, fresh.get(other.name()));
        }
        for (ModuleDescriptor.Exports exports : module.getDescriptor().exports()) {
            for (String target : exports.targets()) {
                if (fresh.containsKey(target)) Modules.addExports(module, exports.source(), fresh.get(target));
            }
        }
        for (ModuleDescriptor.Opens opens : module.getDescriptor().opens()) {
            for (String target : opens.targets()) {
                if (fresh.containsKey(target)) Modules.addOpens(module, opens.source(), fresh.get(target));
            }
        }
    }
}
