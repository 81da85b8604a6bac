/* The natives behind the runtime and class-loading beans of java.lang.management, and what the others support.
 *
 * The JDK's libmanagement only forwards to a table of the VM's functions, so its natives are bound directly instead.
 * The operating-system bean's stay libmanagement_ext's own. */
#include "jit/compile.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/process.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <unistd.h>

#define MANAGEMENT "sun/management/VMManagementImpl"
#define FLAG "com/sun/management/internal/Flag"

enum { INTERFACE_VERSION = 0x20030000 };

static int32_t interface_version(void) {
    return INTERFACE_VERSION;
}

/* Both libraries ask for the table, and for its version, when they are loaded. They call nothing else in it. */
EXPORT const void *JVM_GetManagement(__attribute__((unused)) int32_t version) {
    static const struct {
        void *reserved[2];
        int32_t (*version)(void);
    } table = {.version = interface_version};
    return &table;
}

NATIVE(version_text) {
    return value_object(string_from_utf8(self, "3.0"));
}

NATIVE(declare_support) {
    static const char *const supported[] = {"currentThreadCpuTimeSupport",  "otherThreadCpuTimeSupport",
                                            "objectMonitorUsageSupport",    "synchronizerUsageSupport",
                                            "threadAllocatedMemorySupport", "gcNotificationSupport",
                                            "compTimeMonitoringSupport",    "threadContentionMonitoringSupport"};
    const Class *class = boot_class_named(self, "L" MANAGEMENT ";");
    for (size_t i = 0; class && i < COUNT_OF(supported); i++) {
        field_set(class_find_declared_field(class, supported[i], "Z"), NULL, value_int(true));
    }
    return NO_VALUE;
}

NATIVE(process_id) {
    return value_int(getpid());
}

NATIVE(start_time) {
    return value_long(process_start_time_ms());
}

NATIVE(uptime) {
    return value_long(process_uptime_ns() / NS_PER_MS);
}

NATIVE(loaded_class_count) {
    return value_long((int64_t)VM->loaded_class_count);
}

NATIVE(unloaded_class_count) {
    return value_long((int64_t)VM->unloaded_class_count);
}

NATIVE(compile_time) {
    return value_long(jit_total_time_ns() / NS_PER_MS);
}

NATIVE(is_verbose_class) {
    return value_int(runtime_options.verbose_class);
}

NATIVE(set_verbose_class) {
    runtime_options.verbose_class = argument_int(arguments, 0);
    return NO_VALUE;
}

NATIVE_METHODS(runtime_bean_natives) = {
    {MANAGEMENT, "getVersion0", NULL, version_text},
    {MANAGEMENT, "initOptionalSupportFields", NULL, declare_support},
    {MANAGEMENT, "getProcessId", NULL, process_id},
    {MANAGEMENT, "getStartupTime", NULL, start_time},
    {MANAGEMENT, "getUptime0", NULL, uptime},
    {MANAGEMENT, "getTotalClassCount", NULL, loaded_class_count},
    {MANAGEMENT, "getUnloadedClassCount", NULL, unloaded_class_count},
    {MANAGEMENT, "getTotalCompileTime", NULL, compile_time},
    {MANAGEMENT, "getVerboseClass", NULL, is_verbose_class},
    {"sun/management/ClassLoadingImpl", "setVerboseClass", NULL, set_verbose_class},

    /* roe has none of HotSpot's flags, so asking for one says that it does not exist. */
    {FLAG, "initialize", NULL, native_nothing},
    {FLAG, "getInternalFlagCount", NULL, native_nothing},
    {FLAG, "getFlags", "([Ljava/lang/String;[L" FLAG ";I)I", native_nothing},

    {MANAGEMENT, "getSafepointCount", NULL, native_unsupported},
    {MANAGEMENT, "getTotalSafepointTime", NULL, native_unsupported},
    {MANAGEMENT, "getSafepointSyncTime", NULL, native_unsupported},
    {MANAGEMENT, "getTotalApplicationNonStoppedTime", NULL, native_unsupported},
    {MANAGEMENT, "getLoadedClassSize", NULL, native_unsupported},
    {MANAGEMENT, "getUnloadedClassSize", NULL, native_unsupported},
    {MANAGEMENT, "getClassLoadingTime", NULL, native_unsupported},
    {MANAGEMENT, "getMethodDataSize", NULL, native_unsupported},
    {MANAGEMENT, "getInitializedClassCount", NULL, native_unsupported},
    {MANAGEMENT, "getClassInitializationTime", NULL, native_unsupported},
    {MANAGEMENT, "getClassVerificationTime", NULL, native_unsupported},
    {FLAG, "getAllFlagNames", NULL, native_unsupported},
    {"sun/management/HotspotThread", "getInternalThreadCount", NULL, native_unsupported},
    {"sun/management/HotspotThread", "getInternalThreadTimes0", NULL, native_unsupported},
};
