# `make` builds roe into build/bin. Each part adds its own targets in mk/*.mk.
# SANITIZE=1 builds with ASan, UBSan and assertions into build/sanitize; DEBUG=1 with assertions into build/debug.

MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

# The JDK whose class library roe runs: JAVA_HOME when that is a 17, otherwise Debian's.
is_jdk_17 = $(if $(shell grep -s '^JAVA_VERSION="17[."]' '$(1)/release'),$(1))
JDK ?= $(or $(call is_jdk_17,$(JAVA_HOME)),/usr/lib/jvm/java-17-openjdk-amd64)
# The other goals need no JDK, or install it.
ifneq ($(filter-out clean uninstall run test bench lint,$(or $(MAKECMDGOALS),all)),)
ifeq ($(call is_jdk_17,$(JDK)),)
$(error there is no JDK 17 at $(JDK): install openjdk-17-jdk-headless, or set JAVA_HOME; `make run` installs all that is missing)
endif
endif

ifdef SANITIZE
BUILD := build/sanitize
VARIANT_FLAGS := -O1 -DROE_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else ifdef DEBUG
BUILD := build/debug
VARIANT_FLAGS := -O1 -DROE_ASSERTIONS
else
BUILD := build
VARIANT_FLAGS := -O2
endif
BIN := $(BUILD)/bin
# Helper programs and the boot files. Programs find it as ../lib/roe beside themselves.
PRIVATE := $(BUILD)/lib/roe

CC := gcc
CPPFLAGS := -D_GNU_SOURCE -Ivm -I. -isystem '$(JDK)/include' -isystem '$(JDK)/include/linux'
CFLAGS := -std=gnu11 -g -Wall -Wextra -Werror -fPIC -fvisibility=hidden -fno-strict-aliasing -fwrapv -pthread \
          $(VARIANT_FLAGS)
LDFLAGS := -pthread $(VARIANT_FLAGS) -Wl,--as-needed

objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.S
	@mkdir -p $(@D)
	@echo "AS $<"
	@$(CC) $(CPPFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) rcs $@ $^

include $(sort $(wildcard mk/*.mk))

.PHONY: all clean
all: $(PRODUCTS)

clean:
	rm -rf build

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
