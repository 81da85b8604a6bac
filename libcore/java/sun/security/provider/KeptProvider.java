package sun.security.provider;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.Provider;
import java.util.List;
import jdk.internal.misc.Unsafe;
import sun.security.util.Debug;

/**
 * A SUN provider that the boot image holds ready, since listing its services is most of what a first digest or random
 * number costs. It has only their names. An app gets it where the class library would have made an equal one.
 */
final class KeptProvider {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Class<?> CONFIGURATION = findClass("sun.security.jca.ProviderConfig");
    private static final long NAME = UNSAFE.objectFieldOffset(CONFIGURATION, "provName");
    private static final long PROVIDER = UNSAFE.objectFieldOffset(CONFIGURATION, "provider");
    private static final long USES_LEGACY_DSA = UNSAFE.objectFieldOffset(SunEntries.class, "useLegacyDSA");

    private static Provider kept;

    static {
        if (hasUsualServices()) {
            kept = new Sun();
            closeRandomDevices();
        }
    }

    private KeptProvider() {}

    /** Called as a ProviderConfig is about to make its provider. */
    static void offer(Object configuration) {
        synchronized (configuration) {
            if ("SUN".equals(UNSAFE.getReference(configuration, NAME))
                    && UNSAFE.getReference(configuration, PROVIDER) == null && hasUsualServices()) {
                UNSAFE.putReferenceVolatile(configuration, PROVIDER, take());
            }
        }
    }

    private static synchronized Provider take() {
        Provider taken = kept;
        kept = null;
        return taken;
    }

    /** It initialises the classes that the provider's constructor would, in that order. */
    @SuppressWarnings("removal")
    private static boolean hasUsualServices() {
        if (System.getSecurityManager() != null || Debug.isOn("provider")) return false;
        UNSAFE.ensureClassInitialized(SunEntries.class);
        return NativePRNG.isAvailable() && NativePRNG.Blocking.isAvailable() && NativePRNG.NonBlocking.isAvailable()
                && !UNSAFE.getBoolean(SunEntries.class, USES_LEGACY_DSA);
    }

    /** The classes that have opened them are reset, so each app opens its own. */
    private static void closeRandomDevices() {
        try {
            for (String device : List.of("/dev/random", "/dev/urandom")) {
                Object pooled = FileInputStreamPool.getInputStream(new File(device));
                long wrapped = UNSAFE.objectFieldOffset(java.io.FilterInputStream.class, "in");
                ((InputStream) UNSAFE.getReference(pooled, wrapped)).close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Class<?> findClass(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException absent) {
            throw new NoClassDefFoundError(name);
        }
    }
}
