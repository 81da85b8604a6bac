# Each tests/unit/NAME_test.c is a Check program of its own. `make unit-NAME` builds and runs one.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT_ARCHIVE := $(BUILD)/libunit.a
$(UNIT_SUPPORT_ARCHIVE): $(call objects_of,$(wildcard tests/unit/support/*.c))

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/unit/%_test.o $(UNIT_SUPPORT_ARCHIVE) $(UNIT_ARCHIVES) $(VM_ARCHIVE) \
                       $(BASE_ARCHIVE)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(filter-out %.o,$^) $(VM_LIBRARIES) $(UNIT_LIBRARIES) $(shell pkg-config --libs check) -o $@

unit-%: $(BUILD)/tests/%_test
	$<

# These reach into the runtime, so they need all of the VM.
RUNTIME_TESTS := $(addprefix $(BUILD)/tests/,code_layer_test code_space_test profile_test)
$(RUNTIME_TESTS): private EXTRA_LIBRARIES = $(shell pkg-config --libs check)
$(RUNTIME_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT_ARCHIVE) $(VM_PROGRAM_INPUTS) | $(BOOT_ODEX)
	$(LINK_VM_PROGRAM)

$(BUILD)/tests/event_loop_test: $(BUILD)/obj/zygote/event_loop.o

$(BUILD)/tests/launch_history_test: private UNIT_LIBRARIES += -ljansson
$(BUILD)/tests/launch_history_test: $(call objects_of,launcher/report_line.c launcher/run_report.c launcher/trace/chrome_trace.c \
                                                      launcher/trace/launch_history.c)

$(BUILD)/tests/jar_test: private UNIT_LIBRARIES += -lminizip

$(BUILD)/tests/android_request_test: private UNIT_LIBRARIES += -lcap
$(BUILD)/tests/android_request_test: $(call objects_of,zygote/system/android_request.c zygote/system/identity.c)

# Its made-up target comes first on the command line, and so takes the real one's place.
$(BUILD)/tests/allocate_test: private EXTRA_LIBRARIES = -Wl,--allow-multiple-definition $(shell pkg-config --libs check)
$(BUILD)/tests/allocate_test: $(BUILD)/obj/tests/unit/allocate_test.o $(UNIT_SUPPORT_ARCHIVE) $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

$(BUILD)/tests/assembler_test: $(call objects_of,vm/arch/x86_64/compiler/assembler.c vm/arch/x86_64/compiler/layout.c)
