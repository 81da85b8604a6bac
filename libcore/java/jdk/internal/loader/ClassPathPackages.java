package jdk.internal.loader;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.util.jar.Manifest;

/** Defines the packages of the classes that the VM loads from the class path by itself. */
final class ClassPathPackages {
    private ClassPathPackages() {}

    static Manifest readManifest(byte[] text) throws IOException {
        return new Manifest(new ByteArrayInputStream(text));
    }

    /** {@code manifest} is null unless it describes packages. */
    static void define(BuiltinClassLoader loader, String name, Manifest manifest, String path, boolean isFolder)
            throws IOException {
        // Only a seal needs the URL.
        Package defined = loader.getDefinedPackage(name);
        boolean maySeal = defined != null ? defined.isSealed() : manifest != null && mentionsSeal(manifest, name);
        URL url = maySeal ? ClassPathUrls.locate(path, isFolder) : null;
        loader.defineOrCheckPackage(name, manifest, url);
    }

    private static boolean mentionsSeal(Manifest manifest, String name) {
        return manifest.getMainAttributes().getValue("Sealed") != null
                || manifest.getAttributes(name.replace('.', '/').concat("/")) != null;
    }
}
