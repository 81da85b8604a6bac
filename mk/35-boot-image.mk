# The boot image, with the program that makes it and that program's inputs. They stay in the private folder, since roe
# makes the image again when the JDK has changed.

BUILD_IMAGE := $(PRIVATE)/roe-build-image
BOOT_IMAGE := $(PRIVATE)/boot.image
TRAINING_JAR := $(PRIVATE)/training.jar

# BOOT_CODE=0 leaves out the training and the compiled code, which take most of the time. It may also be set in the
# environment, or in local.mk.
-include local.mk
BOOT_CODE ?= $(if $(SANITIZE)$(DEBUG),0,1)
WITH_BOOT_CODE := $(filter-out 0,$(BOOT_CODE))
BOOT_CODE_STAMP := $(BUILD)/boot-code-$(if $(WITH_BOOT_CODE),on,off).stamp

$(BUILD_IMAGE): $(BUILD)/obj/vm/tools/roe-build-image.o $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

$(PRIVATE)/roe-preloaded-classes: private EXTRA_LIBRARIES := -ljansson
$(PRIVATE)/roe-preloaded-classes: $(call objects_of,vm/tools/roe-preloaded-classes.c $(wildcard vm/tools/lists/*.c)) \
                                  $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

$(PRIVATE)/preloaded-classes: libcore/preloaded-classes
	@mkdir -p $(@D)
	@cp $< $@

# The second argument names files to add as they are.
define MAKE_JAR
@echo "JAR $@"
@rm -rf $(1)
@mkdir -p $(@D)
@'$(JDK)/bin/javac' -encoding UTF-8 -Xlint:all -Werror -d $(1) $^
@'$(JDK)/bin/jar' --create --file $@ -C $(1) . $(2)
endef

$(PRIVATE)/warm-up.jar: $(wildcard libcore/warm_up/*.java)
	$(call MAKE_JAR,$(BUILD)/warm-up-classes)

# The training's own sources are what it has javac compile.
$(TRAINING_JAR): $(wildcard libcore/training/*.java)
	$(call MAKE_JAR,$(BUILD)/training-classes,-C libcore training)

# Its name tells the last choice, so that another makes the image again. Make would pass over a missing one.
ifeq ($(wildcard $(BOOT_CODE_STAMP)),)
.PHONY: $(BOOT_CODE_STAMP)
endif
$(BOOT_CODE_STAMP):
	@mkdir -p $(@D)
	@rm -f $(BUILD)/boot-code-*.stamp $(if $(WITH_BOOT_CODE),,$(TRAINING_JAR))
	@touch $@

$(BOOT_IMAGE): $(BUILD_IMAGE) $(BOOT_ODEX) $(PRIVATE)/preloaded-classes $(PRIVATE)/warm-up.jar $(BOOT_CODE_STAMP) \
               $(if $(WITH_BOOT_CODE),$(TRAINING_JAR))
	@echo "IMAGE $@"
	@$(BUILD_IMAGE) '$(JDK)' $(BOOT_ODEX) $@

PRODUCTS += $(BOOT_IMAGE) $(PRIVATE)/roe-preloaded-classes
