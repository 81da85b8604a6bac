# The launcher, and the zygote's supervisor and template.

$(BUILD)/obj/vm/base/paths.o: CPPFLAGS += -DROE_BUILD_JDK='"$(JDK)"'

# `roe` has no libc, so the compiler must not call one for it.
QUICK_OBJECTS := $(call objects_of,launcher/quick_main.c launcher/caller.c launcher/connection.c launcher/job_control.c \
                                   launcher/quick_report.c launcher/report_line.c launcher/trace_link.c \
                                   $(wildcard launcher/terminal*.c) launcher/x86_64/entry.S)
$(QUICK_OBJECTS): CFLAGS += -O2 -ffreestanding -fno-tree-loop-distribute-patterns -fno-stack-protector \
                            -fno-sanitize=all -U_FORTIFY_SOURCE

LAUNCHER_ARCHIVE := $(BUILD)/liblauncher.a
ZYGOTE_ARCHIVE := $(BUILD)/libzygote.a
ZYGOTE_LIBRARIES := -lseccomp -lcap
without_mains = $(call objects_of,$(filter-out %_main.c,$(wildcard $(1))))
$(LAUNCHER_ARCHIVE): $(call without_mains,launcher/*.c launcher/trace/*.c)
# It defines ioctl, so from an archive it would get into every program.
APP_TERMINAL_OBJECT := $(call objects_of,zygote/template/terminal.c)
$(ZYGOTE_ARCHIVE): $(filter-out $(APP_TERMINAL_OBJECT),$(call without_mains,zygote/*.c zygote/*/*.c))

define LINK_PROGRAM
@mkdir -p $(@D)
@echo "LD $@"
@$(CC) $(LDFLAGS) $^ $(EXTRA_LIBRARIES) -o $@
endef

# One segment, since the kernel takes measurably longer to map and unmap each further one.
$(BIN)/roe: LDFLAGS := -static -nostdlib -Wl,-z,noseparate-code,-z,norelro
$(BIN)/roe: $(QUICK_OBJECTS)
	$(LINK_PROGRAM)

$(PRIVATE)/roe-command: private EXTRA_LIBRARIES := -ljansson
$(PRIVATE)/roe-command: $(BUILD)/obj/launcher/command_main.o $(LAUNCHER_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

$(PRIVATE)/roe-trace: private EXTRA_LIBRARIES := -ljansson
$(PRIVATE)/roe-trace: $(BUILD)/obj/launcher/trace/trace_main.o $(LAUNCHER_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

$(BIN)/roe-zygote: private EXTRA_LIBRARIES := -lcap -lmd -ljansson
$(BIN)/roe-zygote: $(call objects_of,zygote/zygote_main.c $(wildcard vm/cache/store*.c)) $(ZYGOTE_ARCHIVE) \
                   $(LAUNCHER_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

$(PRIVATE)/roe-template: private EXTRA_LIBRARIES := $(ZYGOTE_LIBRARIES)
$(PRIVATE)/roe-template: $(BUILD)/obj/zygote/template/template_main.o $(APP_TERMINAL_OBJECT) \
                         $(BUILD)/obj/zygote/sandbox/in_app/libc_calls.o $(ZYGOTE_ARCHIVE) $(LAUNCHER_ARCHIVE) \
                         $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

PRODUCTS += $(BIN)/roe $(PRIVATE)/roe-command $(PRIVATE)/roe-trace $(BIN)/roe-zygote $(PRIVATE)/roe-template
