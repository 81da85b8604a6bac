# The programs that hold a VM. Each calls itself libjvm.so, which is the library that the JDK's native code asks for.
# They link the whole VM in one order, so that a boot image made by one serves them all.

VM_PROGRAM_INPUTS := $(VM_ARCHIVE) $(BASE_ARCHIVE) libcore/libjvm.map
define LINK_VM_PROGRAM
@mkdir -p $(@D)
@echo "LD $@"
@$(CC) $(LDFLAGS) -pie -rdynamic -Wl,-z,now,-soname,libjvm.so,--version-script=libcore/libjvm.map \
    -Wl,--whole-archive $(VM_ARCHIVE) -Wl,--no-whole-archive $(filter-out $(VM_PROGRAM_INPUTS),$^) $(BASE_ARCHIVE) \
    $(VM_LIBRARIES) $(EXTRA_LIBRARIES) -o $@
endef

$(BIN)/roevm: $(BUILD)/obj/vm/tools/roevm.o $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

PRODUCTS += $(BIN)/roevm
