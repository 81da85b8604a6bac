package jdk.internal.loader;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLStreamHandler;
import java.net.URLStreamHandlerFactory;
import jdk.internal.util.StaticProperty;
import sun.net.www.ParseUtil;

/** Makes the URLs of the class path from paths whose links the VM has followed, without asking the file system again. */
final class ClassPathUrls implements URLStreamHandlerFactory {
    private ClassPathUrls() {}

    /** This asks a security manager nothing, since java has its URLs before there can be one. */
    static URL locate(String path, boolean isFolder) throws IOException {
        File file = path.startsWith("/") ? new File(path) : new File(StaticProperty.userDir(), path);
        String encoded = ParseUtil.encodePath(file.getPath());
        return new URL("file", "", isFolder && !encoded.endsWith("/") ? encoded.concat("/") : encoded);
    }

    /** A folder's path ends with a slash. */
    static URLClassPath gather(String[] paths) throws IOException {
        URL[] urls = new URL[paths.length];
        for (int i = 0; i < paths.length; i++) urls[i] = locate(paths[i], paths[i].endsWith("/"));
        return new URLClassPath(urls, new ClassPathUrls(), null);
    }

    /** The application loader reads its jars with the built-in handler, whichever factory an app installs. */
    @Override
    public URLStreamHandler createURLStreamHandler(String protocol) {
        return new sun.net.www.protocol.jar.Handler();
    }
}
