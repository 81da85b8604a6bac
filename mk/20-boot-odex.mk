# The JDK as DEX, with our own Java classes added to java.base, and Android's beside it.
# The program that makes it links only the file formats,
# so that a change to the runtime does not translate the JDK again.

TRANSLATE_JDK := $(PRIVATE)/roe-translate-jdk
BOOT_ODEX := $(PRIVATE)/boot.odex
FORMATS_ARCHIVE := $(BUILD)/libformats.a
LIBCORE_JAVA_SOURCES := $(sort $(shell find libcore/java -name '*.java' 2>/dev/null))
# In the private folder, since roe translates the JDK again when it has changed.
LIBCORE_CLASSES := $(PRIVATE)/classes

$(FORMATS_ARCHIVE): $(call objects_of,$(wildcard vm/dex/*.c vm/classfile/*.c))

$(TRANSLATE_JDK): $(call objects_of,vm/tools/roe-translate-jdk.c vm/cache/boot_odex.c) $(FORMATS_ARCHIVE) $(BASE_ARCHIVE)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) $(LDFLAGS) $^ $(VM_LIBRARIES) -o $@

# The folders are prerequisites so that a deleted source is noticed. java.base concatenates without invokedynamic,
# which is not ready early in the boot.
$(LIBCORE_CLASSES).stamp: $(LIBCORE_JAVA_SOURCES) $(sort $(dir $(LIBCORE_JAVA_SOURCES)))
	@rm -rf $(LIBCORE_CLASSES)
	@mkdir -p $(LIBCORE_CLASSES)
ifneq ($(LIBCORE_JAVA_SOURCES),)
	@echo "JAVAC libcore/java"
	@'$(JDK)/bin/javac' --patch-module java.base=libcore/java -encoding UTF-8 -Xlint:all -Werror -XDstringConcat=inline -XDignore.symbol.file \
	    -d $(LIBCORE_CLASSES) $(LIBCORE_JAVA_SOURCES)
endif
	@touch $@

# A package may install a JDK whose files are older than our odex, so this file changes whenever the JDK does.
JDK_STAMP := $(BUILD)/jdk.stamp
JDK_IDENTITY := $(shell stat -Lc '%n %s %Y' '$(JDK)/lib/modules' 2>/dev/null)
ifneq ($(JDK_IDENTITY),$(file <$(JDK_STAMP)))
.PHONY: $(JDK_STAMP)
endif
$(JDK_STAMP):
	@mkdir -p $(@D)
	@echo '$(JDK_IDENTITY)' >$@

# Android's classes: our own, and from Debian's jars those that Android has too.
ANDROID_SOURCES := $(sort $(shell find libcore/android/java -name '*.java'))
ANDROID_CLASSES := $(PRIVATE)/android-classes
JSON_JAR ?= /usr/share/java/com.android.json.jar
KXML_JAR ?= /usr/share/java/kxml2.jar
KXML_CLASSES := org/kxml2/io $(patsubst %,org/xmlpull/v1/%.class,XmlPullParser XmlPullParserException XmlSerializer sax2/Driver)

$(JSON_JAR) $(KXML_JAR):
	@test -e $@ || { echo 'there is no $@: install libandroid-json-java and libkxml2-java, or `make run`' >&2; false; }

$(ANDROID_CLASSES).stamp: $(ANDROID_SOURCES) $(sort $(dir $(ANDROID_SOURCES))) $(JSON_JAR) $(KXML_JAR)
	@rm -rf $(ANDROID_CLASSES)
	@mkdir -p $(ANDROID_CLASSES)
	@echo "JAVAC libcore/android/java"
	@cd $(ANDROID_CLASSES) && '$(JDK)/bin/jar' xf $(JSON_JAR) org/json && '$(JDK)/bin/jar' xf $(KXML_JAR) $(KXML_CLASSES)
	@'$(JDK)/bin/javac' $(patsubst %,--add-exports java.base/%=ALL-UNNAMED,jdk.internal.access jdk.internal.misc) \
	    -encoding UTF-8 -Xlint:all -Werror -XDstringConcat=inline -cp $(ANDROID_CLASSES) -d $(ANDROID_CLASSES) $(ANDROID_SOURCES)
	@touch $@

$(BOOT_ODEX): $(TRANSLATE_JDK) $(LIBCORE_CLASSES).stamp $(ANDROID_CLASSES).stamp $(JDK_STAMP)
	@echo "TRANSLATE $(JDK)"
	@$(TRANSLATE_JDK) '$(JDK)' $@ java.base=$(LIBCORE_CLASSES) android=$(ANDROID_CLASSES)

PRODUCTS += $(TRANSLATE_JDK) $(BOOT_ODEX)

$(BUILD)/obj/tests/unit/class_file_test.o build/lint/tests/unit/class_file_test.c.tidy: CPPFLAGS += -DJDK_PATH='"$(JDK)"'
