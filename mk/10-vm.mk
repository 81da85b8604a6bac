# The VM and its class-library glue, as archives, so that a program links only what it uses.

BASE_OBJECTS := $(call objects_of,$(wildcard vm/base/*.c))
VM_SOURCES := $(filter-out vm/base/% vm/tools/%,$(wildcard vm/*/*.c vm/*/*/*.c vm/*/*/*.S libcore/*.c libcore/*/*.c))
VM_OBJECTS := $(call objects_of,$(VM_SOURCES))
VM_LIBRARIES := -lminizip -lz -lmd -lffi -lm

BASE_ARCHIVE := $(BUILD)/libbase.a
VM_ARCHIVE := $(BUILD)/libvm.a
$(BASE_ARCHIVE): $(BASE_OBJECTS)
$(VM_ARCHIVE): $(VM_OBJECTS)

PRODUCTS += $(BASE_ARCHIVE) $(VM_ARCHIVE)

# These passes would merge the handlers' jumps, whose separate histories are what threaded dispatch is for.
$(BUILD)/obj/vm/interp/loop.o: CFLAGS += -fno-crossjumping -fno-gcse -fno-tree-tail-merge -fno-tree-vectorize
