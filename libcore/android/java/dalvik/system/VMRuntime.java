package dalvik.system;

import android.os.Build;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;

/** What Android's programs ask of their VM. Its hints about the heap are accepted, and change nothing. */
public final class VMRuntime {
    private static final VMRuntime RUNTIME = new VMRuntime();

    private volatile int targetSdkVersion = Build.VERSION.SDK_INT;
    private float targetHeapUtilization = 0.75f;

    private VMRuntime() {}

    public static VMRuntime getRuntime() {
        return RUNTIME;
    }

    public static String getCurrentInstructionSet() {
        return Build.CPU_ABI;
    }

    public String vmInstructionSet() {
        return Build.CPU_ABI;
    }

    public String vmVersion() {
        return System.getProperty("java.vm.version");
    }

    public String vmLibrary() {
        return "libjvm.so";
    }

    public boolean is64Bit() {
        return true;
    }

    public boolean isCheckJniEnabled() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Xcheck:jni");
    }

    public boolean isNativeDebuggable() {
        return false;
    }

    public boolean isJavaDebuggable() {
        return false;
    }

    public String classPath() {
        return System.getProperty("java.class.path");
    }

    public String bootClassPath() {
        return System.getProperty("java.home") + "/lib/modules";
    }

    public int getTargetSdkVersion() {
        return targetSdkVersion;
    }

    public void setTargetSdkVersion(int version) {
        targetSdkVersion = version;
    }

    public Object newUnpaddedArray(Class<?> componentType, int minimumLength) {
        return Array.newInstance(componentType, minimumLength);
    }

    public void requestConcurrentGC() {
        System.gc();
    }

    public void runFinalizationSync() {
        System.runFinalization();
    }

    public synchronized float getTargetHeapUtilization() {
        return targetHeapUtilization;
    }

    public synchronized float setTargetHeapUtilization(float target) {
        if (!(target > 0 && target < 1)) throw new IllegalArgumentException(target + " out of range (0,1)");
        float previous = targetHeapUtilization;
        targetHeapUtilization = target;
        return previous;
    }

    public void clearGrowthLimit() {}

    public void clampGrowthLimit() {}

    public void registerNativeAllocation(long bytes) {}

    public void registerNativeAllocation(int bytes) {}

    public void registerNativeFree(long bytes) {}

    public void registerNativeFree(int bytes) {}

    /** No API is hidden. */
    public void setHiddenApiExemptions(String[] signaturePrefixes) {}
}
