/* The counters that the class library keeps about itself. They live in the metadata, so an image keeps them. No other
 * process can read them. */
#include "jni/environment.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"

static Value counter_new(Thread *self, const void *value, size_t value_bytes, int32_t capacity_bytes) {
    void *memory = vm_allocate_persistent((size_t)capacity_bytes, 1);
    memcpy(memory, value, MIN(value_bytes, (size_t)capacity_bytes));
    return value_object(jni_direct_buffer_new(self, memory, capacity_bytes));
}

/* (this, name, variability, units, long value) */
NATIVE(create_long) {
    if (!arguments[1]) return value_int(throw_null_pointer(self));
    int64_t value = argument_long(arguments, 4);
    return counter_new(self, &value, sizeof value, sizeof value);
}

/* (this, name, variability, units, byte[] value, maxLength) */
NATIVE(create_byte_array) {
    const Object *value = argument_object(arguments, 4);
    if (!arguments[1] || !value) return value_int(throw_null_pointer(self));
    int32_t length = array_length(value);
    return counter_new(self, ARRAY_ELEMENTS(uint8_t, value), (size_t)length, MAX(argument_int(arguments, 5), length));
}

NATIVE(ticks_per_second) {
    return value_long(NS_PER_SECOND);
}

NATIVE_METHODS(perf_natives) = {
    {"jdk/internal/perf/Perf", "registerNatives", NULL, native_nothing},
    {"jdk/internal/perf/Perf", "createLong", NULL, create_long},
    {"jdk/internal/perf/Perf", "createByteArray", NULL, create_byte_array},
    {"jdk/internal/perf/Perf", "highResFrequency", NULL, ticks_per_second},
    {"jdk/internal/perf/Perf", "attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", native_unsupported},
    {"jdk/internal/perf/Perf", "detach", NULL, native_unsupported},
};
