# The program behind `roe bench`. It holds no VM.

$(PRIVATE)/roe-bench: private EXTRA_LIBRARIES := -ljansson -lm
$(PRIVATE)/roe-bench: $(call objects_of,$(wildcard bench/*.c bench/*.S)) $(ZYGOTE_ARCHIVE) $(LAUNCHER_ARCHIVE) \
                      $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

$(BUILD)/obj/bench/page_style.o: bench/page_style.css

PRODUCTS += $(PRIVATE)/roe-bench

$(BUILD)/tests/statistics_test: private UNIT_LIBRARIES += -lm
$(BUILD)/tests/statistics_test: $(BUILD)/obj/bench/statistics.o
