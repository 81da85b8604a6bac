# The programs that hold a VM. Each calls itself libjvm.so, which is the library that the JDK's native code asks for.
# They link the whole VM in one order, so that a boot image made by one serves them all.

BUILD_ID_OBJECT := $(BUILD)/obj/build_id.o
$(BUILD_ID_OBJECT): $(VM_ARCHIVE) $(COMPILER_ARCHIVE) $(BASE_ARCHIVE)
	@echo "const char build_id[] = \"$$(cat $^ | sha256sum | cut -c-64)\";" | $(CC) $(CFLAGS) -c -x c - -o $@

VM_PROGRAM_INPUTS := $(BUILD_ID_OBJECT) $(VM_ARCHIVE) $(COMPILER_ARCHIVE) $(BASE_ARCHIVE) libcore/libjvm.map
VM_LINK_KIND := -pie -rdynamic
define LINK_VM_PROGRAM
@mkdir -p $(@D)
@echo "LD $@"
@$(CC) $(LDFLAGS) $(VM_LINK_KIND) -Wl,-z,now,-soname,libjvm.so,--version-script=libcore/libjvm.map \
    -Wl,--whole-archive $(VM_ARCHIVE) -Wl,--no-whole-archive $(filter-out $(VM_PROGRAM_INPUTS),$^) $(COMPILER_ARCHIVE) \
    $(BASE_ARCHIVE) $(BUILD_ID_OBJECT) $(VM_LIBRARIES) $(EXTRA_LIBRARIES) -o $@
endef

$(BIN)/roevm: $(BUILD)/obj/vm/tools/roevm.o \
              $(call objects_of,launcher/cold_trace.c launcher/trace_link.c launcher/connection.c) $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

# The same objects once more, for other people's programs. It stays loaded, since a VM's threads outlast it.
$(PRIVATE)/libjvm.so: private VM_LINK_KIND := -shared -Wl,--no-undefined,-z,nodelete,-Bsymbolic
$(PRIVATE)/libjvm.so: $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

PRODUCTS += $(BIN)/roevm $(PRIVATE)/libjvm.so
