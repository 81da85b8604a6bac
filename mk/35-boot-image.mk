# The boot image, with the program that makes it and that program's inputs. They stay in the private folder, since roe
# makes the image again when the JDK has changed.

BUILD_IMAGE := $(PRIVATE)/roe-build-image
BOOT_IMAGE := $(PRIVATE)/boot.image
WARM_UP_CLASSES := $(BUILD)/warm-up-classes

$(BUILD_IMAGE): $(BUILD)/obj/vm/tools/roe-build-image.o $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

$(PRIVATE)/preloaded-classes: libcore/preloaded-classes
	@mkdir -p $(@D)
	@cp $< $@

$(PRIVATE)/warm-up.jar: $(wildcard libcore/warm_up/*.java)
	@echo "JAR $@"
	@rm -rf $(WARM_UP_CLASSES)
	@mkdir -p $(@D)
	@'$(JDK)/bin/javac' -encoding UTF-8 -Xlint:all -Werror -d $(WARM_UP_CLASSES) $^
	@'$(JDK)/bin/jar' --create --file $@ -C $(WARM_UP_CLASSES) .

$(BOOT_IMAGE): $(BUILD_IMAGE) $(BOOT_ODEX) $(PRIVATE)/preloaded-classes $(PRIVATE)/warm-up.jar
	@echo "IMAGE $@"
	@$(BUILD_IMAGE) '$(JDK)' $(BOOT_ODEX) $@

PRODUCTS += $(BOOT_IMAGE)
