#include "runtime/vm.h"

#include "base/file.h"
#include "runtime/class_internal.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"
#include "runtime/upcalls.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

RuntimeOptions runtime_options;

static Bytes boot_odex;

void *vm_allocate_persistent(size_t count, size_t size_bytes) {
    return group_allocate_slots(VM->boot_loader->group, count, size_bytes);
}

static bool map_boot_odex(const char *path, Error *error) {
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return error_set_errno(error, "%s", path);
    boot_odex = (Bytes){(const uint8_t *)BOOT_ODEX_BASE, (size_t)status.st_size};
    void *mapping =
        mmap((void *)BOOT_ODEX_BASE, boot_odex.size, PROT_READ, MAP_PRIVATE | MAP_FIXED_NOREPLACE, descriptor, 0);
    return mapping != MAP_FAILED || error_set_errno(error, "cannot map %s", path);
}

bool vm_reserve(const char *boot_odex_path, Error *error) {
    if (!map_boot_odex(boot_odex_path, error) || !metadata_space_reserve(error) || !heap_reserve(error)) return false;
    return bridges_map_stubs() || error_set_errno(error, "cannot map the page of stubs");
}

bool vm_bootstrap(Thread *self, Error *error) {
    if (!odex_open(boot_odex, &VM->boot_odex, error)) return error_prefix(error, "the boot odex");
    runtime_lock();
    VM->boot_loader = loader_new(true);
    VM->java_base = module_new(VM->boot_loader, "java.base");
    natives_index();
    runtime_unlock();
    VM->boot_units = vm_allocate_persistent(VM->boot_odex.dex_count, sizeof(DexUnit *));
    return known_resolve(self, error);
}
