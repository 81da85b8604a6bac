package jdk.internal.util;

import java.io.FileDescriptor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicLong;
import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;
import sun.security.provider.AbstractDrbg;

/**
 * What an app's preloading has left in the JDK's objects that no two launches may share, its randomness above all. The
 * zygote finds it once, and each child renews it. libcore/app_zygote/launch_state.c has the classes that a launch
 * initialises again.
 */
final class ZygoteRenewals {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int SEED_BYTES = 48;

    /** Class and field, for the counters from which new generators take their seeds. */
    private static final String[] SEED_COUNTERS = {
        "java.util.Random seedUniquifier",
        "java.util.SplittableRandom defaultGen",
        "java.util.concurrent.ThreadLocalRandom seeder",
        "jdk.random.L32X64MixRandom defaultGen",
        "jdk.random.L64X128MixRandom defaultGen",
        "jdk.random.L64X128StarStarRandom defaultGen",
        "jdk.random.L64X256MixRandom defaultGen",
        "jdk.random.L64X1024MixRandom defaultGen",
        "jdk.random.L128X128MixRandom defaultGen",
        "jdk.random.L128X256MixRandom defaultGen",
        "jdk.random.L128X1024MixRandom defaultGen",
        "jdk.random.Xoroshiro128PlusPlus defaultGen",
        "jdk.random.Xoshiro256PlusPlus DEFAULT_GEN",
    };

    /** These keep numbers that they drew, where nothing can renew them. */
    private static final String[] UNFORKABLE_CLASSES = {
        "java.rmi.dgc.VMID", "java.rmi.server.UID", "sun.security.ssl.SessionTicketExtension$StatelessKey",
    };

    private interface Renewal {
        void run() throws ReflectiveOperationException;
    }

    private static final List<Renewal> inWaitingChild = new ArrayList<>();
    private static final List<Renewal> atLaunch = new ArrayList<>();

    private ZygoteRenewals() {}

    private static native void fillWithEntropy(byte[] bytes);

    private static byte[] freshBytes(int count) {
        byte[] bytes = new byte[count];
        fillWithEntropy(bytes);
        return bytes;
    }

    private static long freshLong() {
        return ByteBuffer.wrap(freshBytes(Long.BYTES)).getLong();
    }

    /** Drops what the JDK makes again on demand. Returns why the VM cannot be forked, or null. */
    static String dropCaches() throws ReflectiveOperationException {
        System.out.flush();
        System.err.flush();
        if (!FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid()) {
            return "it has closed a standard stream, which every launch would then lack";
        }
        for (String name : UNFORKABLE_CLASSES) {
            if (Internals.initializedClass(name) != null) return "it has used " + name + ", which keeps random numbers";
        }
        for (String variant : new String[] {"", "$Blocking", "$NonBlocking"}) {
            Object source = Internals.staticValue("sun.security.provider.NativePRNG" + variant, "INSTANCE");
            if (source == null) continue;
            Internals.field(source.getClass(), "buffered").setInt(source, 0);
            Internals.field(source.getClass(), "mixRandom").set(source, null);
        }
        if (Internals.staticValue("sun.security.rsa.RSACore", "blindingCache") instanceof Map<?, ?> cache) cache.clear();
        Class<?> bits = Internals.initializedClass("java.nio.Bits");
        if (bits != null) Internals.field(bits, "MEMORY_LIMIT_SET").setBoolean(null, false);
        return null;
    }

    /** `generators` are those that the JDK keeps for itself. */
    static void plan(Object[] generators) throws ReflectiveOperationException {
        for (Object generator : generators) planSeed(generator);
        for (String row : SEED_COUNTERS) {
            String[] names = row.split(" ");
            if (Internals.staticValue(names[0], names[1]) instanceof AtomicLong counter) {
                inWaitingChild.add(() -> counter.set(freshLong()));
            }
        }
        long seed = UNSAFE.objectFieldOffset(Thread.class, "threadLocalRandomSeed");
        long secondarySeed = UNSAFE.objectFieldOffset(Thread.class, "threadLocalRandomSecondarySeed");
        inWaitingChild.add(() -> {
            UNSAFE.putLong(Thread.currentThread(), seed, freshLong());
            UNSAFE.putInt(Thread.currentThread(), secondarySeed, 0);
        });
        planTimeZone();
        planStartTime();
    }

    /** A SecureRandom's state is in its provider's object, which is among the generators too. */
    private static void planSeed(Object generator) throws NoSuchMethodException {
        if (generator instanceof sun.security.provider.SecureRandom || generator instanceof AbstractDrbg) {
            Class<?> kind = generator instanceof SecureRandomSpi ? SecureRandomSpi.class : AbstractDrbg.class;
            Method mixIn = Internals.method(kind, "engineSetSeed", byte[].class);
            inWaitingChild.add(() -> mixIn.invoke(generator, (Object) freshBytes(SEED_BYTES)));
        } else if (generator instanceof Random random && !(generator instanceof SecureRandom)) {
            inWaitingChild.add(() -> random.setSeed(freshLong()));
        }
    }

    /** A zygote serves one value of TZ, but the machine's zone may change. One that the app chose stays. */
    private static void planTimeZone() throws ReflectiveOperationException {
        if (!(Internals.staticValue("java.util.TimeZone", "defaultTimeZone") instanceof TimeZone zone)) return;
        Method findSystemZone = Internals.method(TimeZone.class, "getSystemTimeZoneID", String.class);
        Object known = findSystemZone.invoke(null, StaticProperty.javaHome());
        if (VM.getSavedProperty("user.timezone") != null || !zone.getID().equals(known)) return;
        atLaunch.add(() -> {
            if (known.equals(findSystemZone.invoke(null, StaticProperty.javaHome()))) return;
            System.clearProperty("user.timezone");
            TimeZone.setDefault(null);
        });
    }

    private static void planStartTime() throws ReflectiveOperationException {
        Object bean = Internals.staticValue("sun.management.ManagementFactoryHelper", "runtimeMBean");
        if (bean == null) return;
        Object vm = Internals.field(bean.getClass(), "jvm").get(bean);
        Method read = Internals.method(vm.getClass(), "getStartupTime");
        Field copy = Internals.field(bean.getClass(), "vmStartupTime");
        atLaunch.add(() -> copy.set(bean, read.invoke(vm)));
    }

    static void renewInWaitingChild() throws ReflectiveOperationException {
        for (Renewal renewal : inWaitingChild) renewal.run();
    }

    static void renewAtLaunch() throws ReflectiveOperationException {
        for (Renewal renewal : atLaunch) renewal.run();
    }
}
