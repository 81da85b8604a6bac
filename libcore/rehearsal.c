#include "libcore/rehearsal.h"

#include "base/file.h"
#include "libcore/boot/image_record.h"
#include "libcore/repair_steps.h"
#include "libcore/repairs.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <fcntl.h>
#include <sys/mman.h>

/* What the rehearsal and a very short app allocate. */
#define PREFAULTED_NURSERY_BYTES (32 * KIB)

static int32_t *output_descriptor(void) {
    Object *descriptor = object_get_object(known_statics(CLASS_FILE_DESCRIPTOR), FIELD_FILE_DESCRIPTOR_OUT);
    return &OBJECT_FIELD(int32_t, descriptor, FIELD_FILE_DESCRIPTOR_NUMBER);
}

static bool print_to_nowhere(Thread *self) {
    AUTO_CLOSE int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return true;
    Object *text = string_from_utf8(self, "-");
    if (!text) return false;
    int32_t real = *output_descriptor();
    *output_descriptor() = nowhere;
    invoke(self, METHOD_PRINT_STREAM_PRINT_LINE, object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_OUT),
           text);
    *output_descriptor() = real;
    return !exception_is_pending(self);
}

bool rehearse_repairs(Thread *self, const char *java_home) {
    JavaOptions options = {.class_path_text = "/dev/null"};
    return repairs_fit_app(self, java_home, &(AppRequest){.options = &options});
}

bool rehearse_launch(Thread *self, const char *java_home) {
    madvise((void *)HEAP_BASE, VM->image->hot_heap_bytes, MADV_POPULATE_WRITE);
    heap_prefault(PREFAULTED_NURSERY_BYTES);
    return print_to_nowhere(self) && rehearse_repairs(self, java_home) && repair_directory(self);
}
