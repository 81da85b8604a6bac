# The verifier's test on the JDK reads the boot odex.

$(BUILD)/obj/tests/unit/verify_jdk_test.o build/lint/tests/unit/verify_jdk_test.c.tidy: \
    CPPFLAGS += -DBOOT_ODEX_PATH='"$(BOOT_ODEX)"'
$(BUILD)/tests/verify_jdk_test: | $(BOOT_ODEX)
