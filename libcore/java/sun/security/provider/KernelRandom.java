package sun.security.provider;

import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.security.Security;
import jdk.internal.misc.Unsafe;
import sun.security.jca.Providers;
import sun.security.util.Debug;

/**
 * The kernel's random bytes, for the generators that the class library keeps to itself. The usual one gets its bytes
 * there too, but only once the providers are listed and the devices are open, which is most of what a short program pays
 * for a temporary file or a UUID. It has no state, so a fork needs no repair.
 */
@SuppressWarnings("serial")
final class KernelRandom extends SecureRandomSpi {
    private KernelRandom() {}

    /** Returns null unless the class library is sure to choose the SUN provider's NativePRNG. */
    @SuppressWarnings("removal")
    static SecureRandomSpi standIn() {
        boolean isUsual = System.getSecurityManager() == null
                && Unsafe.getUnsafe().shouldBeInitialized(Providers.class) // so the app has added none
                && "SUN".equals(Security.getProperty("security.provider.1"))
                && isRandomDevice(Security.getProperty("securerandom.source"))
                && System.getProperty("java.security.egd") == null
                && !Debug.isOn("provider");
        return isUsual ? new KernelRandom() : null;
    }

    /** Does the set-up that a stand-in has put off, unless the app has caused that since. */
    static void catchUp() {
        if (Unsafe.getUnsafe().shouldBeInitialized(Providers.class)) new SecureRandom();
    }

    private static boolean isRandomDevice(String source) {
        return SunEntries.URL_DEV_RANDOM.equals(source) || SunEntries.URL_DEV_URANDOM.equals(source);
    }

    @Override
    protected native void engineNextBytes(byte[] bytes);

    @Override
    protected byte[] engineGenerateSeed(int count) {
        byte[] seed = new byte[count];
        engineNextBytes(seed);
        return seed;
    }

    /** A seed may only add to the randomness. */
    @Override
    protected void engineSetSeed(byte[] seed) {}
}
