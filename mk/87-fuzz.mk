# Each tests/fuzz/NAME.c is a libFuzzer program, which clang builds from only the sources that it needs.
# `make fuzz TARGET=dex SECONDS=600` runs one; with no TARGET, each in turn.

FUZZ := build/fuzz
FUZZ_PROGRAMS := $(patsubst tests/fuzz/%.c,$(FUZZ)/%,$(wildcard tests/fuzz/*.c))
FUZZ_CC := clang
# The stack's depth varies with its address, and would keep a seeded run from repeating.
FUZZ_FLAGS := -std=gnu11 -O1 -gline-tables-only -fno-omit-frame-pointer -fno-strict-aliasing -fwrapv -pthread \
              -DROE_ASSERTIONS -DROE_FUZZING -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
              -fno-sanitize-coverage=stack-depth
fuzz_objects_of = $(patsubst %.c,$(FUZZ)/obj/%.o,$(wildcard $(1)))

$(FUZZ)/obj/%.o: %.c mk/87-fuzz.mk
	@mkdir -p $(@D)
	@echo "CLANG $<"
	@$(FUZZ_CC) $(CPPFLAGS) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@
	@$(if $(RENAMED),objcopy $(RENAMED:%=--redefine-sym=%) $@)

# An input names no real file or account: see tests/fuzz/support/folder.h. Nor does an rc file do anything.
FUZZ_CONFINED := access getgrnam getpwnam scandir stat
FUZZ_FORBIDDEN := execvp fchmodat file_replace folder_make_with_parents fork kill lchown mkdir open \
                  setenv setrlimit socket symlink syscall unlink unlinkat
$(FUZZ)/obj/vm/base/java_options.o: RENAMED := $(join $(FUZZ_CONFINED:%=%=),$(FUZZ_CONFINED:%=confined_%))
$(FUZZ)/obj/init/%.o: RENAMED := $(join $(FUZZ_CONFINED:%=%=),$(FUZZ_CONFINED:%=confined_%)) \
                                 $(join $(FUZZ_FORBIDDEN:%=%=),$(FUZZ_FORBIDDEN:%=forbidden_%))
$(FUZZ)/obj/confined_file.o: $(FUZZ)/obj/vm/base/file.o
	@objcopy --redefine-sym=open=confined_open $< $@

FUZZ_BASE := $(call fuzz_objects_of,$(patsubst %,vm/base/%.c,arena buffer error hash_table memory metadata_space \
                                                             texts vector))
FUZZ_FOLDER := $(call fuzz_objects_of,tests/fuzz/support/folder.c) $(FUZZ)/obj/confined_file.o
FUZZ_FORMATS := $(call fuzz_objects_of,vm/dex/*.c vm/verifier/*.c vm/base/paged_slots.c tests/fuzz/support/dex_use.c)

$(FUZZ)/class_file $(FUZZ)/manifest: $(FUZZ_FORMATS) $(call fuzz_objects_of,vm/classfile/*.c)
$(FUZZ)/dex: $(FUZZ_FORMATS) $(call fuzz_objects_of,vm/tools/dex/listing.c)
$(FUZZ)/manifest: $(call fuzz_objects_of,vm/cache/app_file.c vm/cache/app_translation.c)
FUZZ_OPTIONS := $(FUZZ_FOLDER) $(call fuzz_objects_of,vm/base/argument_file.c vm/base/*option*.c launcher/limits.c \
                                                      launcher/run_options.c)
$(FUZZ)/request: $(FUZZ_OPTIONS) $(call fuzz_objects_of,zygote/request.c zygote/system/android_request.c \
                   zygote/system/identity.c zygote/installed/command_line.c zygote/installed/record.c)
$(FUZZ)/batch: $(FUZZ_OPTIONS) $(call fuzz_objects_of,launcher/batch_job.c launcher/batch_lines.c launcher/run_report.c)
$(FUZZ)/record: $(FUZZ_FOLDER) $(call fuzz_objects_of,vm/tools/lists/class_uses.c libcore/preload/preload_list.c \
                                                      vm/dex/descriptor.c)

FUZZ_INIT := $(FUZZ_FOLDER) $(filter-out %_main.o,$(call fuzz_objects_of,init/*.c tests/fuzz/support/init_use.c))
FUZZ_PRETENDED := file_replace folder_make_with_parents kill
link_forbidden_to = $(2:%=-Wl,--defsym=forbidden_%=$(1))
$(FUZZ)/rc: private FUZZ_LINK_FLAGS := $(call link_forbidden_to,forbidden_call,$(FUZZ_FORBIDDEN))
$(FUZZ)/rc: $(filter-out %/control.o,$(FUZZ_INIT))
$(FUZZ)/control: private FUZZ_LINK_FLAGS := $(call link_forbidden_to,pretended_call,$(FUZZ_PRETENDED)) \
                     $(call link_forbidden_to,forbidden_call,$(filter-out $(FUZZ_PRETENDED),$(FUZZ_FORBIDDEN)))
$(FUZZ)/control: $(filter-out %/spawn.o,$(FUZZ_INIT))

# This one needs a whole VM, so it takes the plain build's but for the code under test. It exports all its symbols, since
# ASan's malloc must be the libraries' too.
FUZZ_PROFILE := $(FUZZ_BASE) $(call fuzz_objects_of,vm/cache/app_profile.c vm/runtime/profile/*.c vm/dex/descriptor.c \
                  libcore/preload/preload_list.c launcher/trace/launch_history.c launcher/trace/chrome_trace.c \
                  launcher/trace/waterfall.c tests/fuzz/support/trace_use.c)
$(FUZZ)/profile: private FUZZ_LINK_FLAGS := -rdynamic -Wl,-soname,libjvm.so,--version-script=tests/fuzz/support/libjvm.map
$(FUZZ)/profile: $(FUZZ_PROFILE) $(filter-out $(FUZZ_PROFILE:$(FUZZ)/%=$(BUILD)/%),$(VM_OBJECTS)) $(BUILD_ID_OBJECT) \
                 $(COMPILER_ARCHIVE)

# What a parser calls that is not under test comes from the plain build.
FUZZ_HELPERS := $(VM_ARCHIVE) $(LAUNCHER_ARCHIVE) $(BASE_ARCHIVE)

# Where the kernel randomises widely, a position-independent program may land in the heap of clang 14's ASan.
$(FUZZ_PROGRAMS): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%.o $(FUZZ_BASE) | $(FUZZ_HELPERS)
	@echo "LD $@"
	@$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -no-pie $^ $(FUZZ_HELPERS) $(FUZZ_LINK_FLAGS) \
	    -Wl,--as-needed $(VM_LIBRARIES) -ljansson -lcap -o $@

.PHONY: fuzz fuzz-programs
fuzz-programs: $(FUZZ_PROGRAMS)
	@:

fuzz:
	@scripts/install-packages build test
	+@$(SUBMAKE) all fuzz-programs
	@JDK='$(JDK)' tests/fuzz/run $(if $(SECONDS),--seconds $(SECONDS)) $(TARGET)

-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)
