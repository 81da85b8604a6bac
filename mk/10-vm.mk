# The VM and its class-library glue, as archives, so that a program links only what it uses.

BASE_OBJECTS := $(call objects_of,$(wildcard vm/base/*.c))
COMPILER_SOURCES := $(wildcard vm/compiler/*.c vm/compiler/*/*.c vm/arch/*/compiler/*.c)
VM_SOURCES := $(filter-out vm/base/% vm/tools/% $(COMPILER_SOURCES), \
                           $(wildcard vm/*/*.c vm/*/*/*.c vm/*/*/*.S libcore/*.c libcore/*/*.c))
VM_OBJECTS := $(call objects_of,$(VM_SOURCES))
VM_LIBRARIES := -lz -lmd -lffi -lm

BASE_ARCHIVE := $(BUILD)/libbase.a
VM_ARCHIVE := $(BUILD)/libvm.a
COMPILER_ARCHIVE := $(BUILD)/libcompiler.a
$(BASE_ARCHIVE): $(BASE_OBJECTS)
$(VM_ARCHIVE): $(VM_OBJECTS)
$(COMPILER_ARCHIVE): $(call objects_of,$(COMPILER_SOURCES))

PRODUCTS += $(BASE_ARCHIVE) $(VM_ARCHIVE) $(COMPILER_ARCHIVE)

# These passes would merge the handlers' jumps, whose separate histories are what threaded dispatch is for.
$(BUILD)/obj/vm/interp/loop.o $(BUILD)/obj/vm/interp/profiling_loop.o: \
    CFLAGS += -fno-crossjumping -fno-gcse -fno-tree-tail-merge -fno-tree-vectorize
$(BUILD)/obj/vm/runtime/kernels_text.o: CFLAGS += -fvect-cost-model=dynamic
# Stubs call into it without saving the vector registers.
$(BUILD)/obj/vm/runtime/monitor.o: CFLAGS += -mgeneral-regs-only
