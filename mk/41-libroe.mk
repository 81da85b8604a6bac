# libroe for other people's programs: include/roe.h, lib/libroe.a and lib/libroe.so.

LIBROE_OBJECTS := $(call objects_of,$(addprefix launcher/,library.c library_job.c installation.c caller.c connection.c) \
                                    launcher/spare_connection.c launcher/trace_link.c vm/base/error.c vm/base/program.c)
LIBROE_SONAME := libroe.so.0

$(LIBROE_OBJECTS): CFLAGS += -ffunction-sections
$(LIBROE_OBJECTS): mk/41-libroe.mk

# One object, without the functions that nothing public reaches, and with no name that could clash with a host's.
$(BUILD)/obj/libroe.o: $(LIBROE_OBJECTS)
	@echo "LD $@"
	@$(LD) --relocatable --gc-sections $(LIBROE_ROOTS) $^ -o $@
	@objcopy --strip-unneeded --wildcard --keep-global-symbol='roe_*' $@
	@packaging/set-library-prefix "$$(realpath $(BUILD))" $@
LIBROE_ROOTS = $(addprefix --undefined=,$(sort $(shell grep -o '\broe_[a-z_]*' launcher/include/roe.h)))

$(BUILD)/lib/libroe.a: $(BUILD)/obj/libroe.o

$(BUILD)/lib/$(LIBROE_SONAME): private EXTRA_LIBRARIES := -shared -Wl,-soname,$(LIBROE_SONAME),--no-undefined
$(BUILD)/lib/$(LIBROE_SONAME): $(BUILD)/obj/libroe.o
	$(LINK_PROGRAM)

$(BUILD)/lib/libroe.so: $(BUILD)/lib/$(LIBROE_SONAME)
	@ln -sf $(LIBROE_SONAME) $@

$(BUILD)/include/roe.h: launcher/include/roe.h
	@install -D -m 644 $< $@

PRODUCTS += $(BUILD)/include/roe.h $(BUILD)/lib/libroe.a $(BUILD)/lib/libroe.so
