package jdk.internal.loader;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.jar.Manifest;
import jdk.internal.util.StaticProperty;
import sun.net.www.ParseUtil;

/** Defines the packages of the classes that the VM loads from the class path by itself. */
final class ClassPathPackages {
    private ClassPathPackages() {}

    static Manifest readManifest(byte[] text) throws IOException {
        return new Manifest(new ByteArrayInputStream(text));
    }

    /** This asks a security manager nothing, since java has its URLs before there can be one. */
    static URL locate(String path, boolean isFolder) throws IOException {
        File file = path.startsWith("/") ? new File(path) : new File(StaticProperty.userDir(), path);
        String encoded = ParseUtil.encodePath(file.getPath());
        return new URL("file", "", isFolder && !encoded.endsWith("/") ? encoded.concat("/") : encoded);
    }

    /** {@code manifest} is null unless it describes packages. */
    static void define(BuiltinClassLoader loader, String name, Manifest manifest, String path, boolean isFolder)
            throws IOException {
        // Only a seal needs the URL.
        Package defined = loader.getDefinedPackage(name);
        boolean maySeal = defined != null ? defined.isSealed() : manifest != null && mentionsSeal(manifest, name);
        URL url = maySeal ? locate(path, isFolder) : null;
        loader.defineOrCheckPackage(name, manifest, url);
    }

    private static boolean mentionsSeal(Manifest manifest, String name) {
        return manifest.getMainAttributes().getValue("Sealed") != null
                || manifest.getAttributes(name.replace('.', '/').concat("/")) != null;
    }
}
