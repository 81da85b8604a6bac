# The supervisor of rc files.

$(BIN)/roe-init: private EXTRA_LIBRARIES := -lcap
$(BIN)/roe-init: $(call objects_of,$(wildcard init/*.c)) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

PRODUCTS += $(BIN)/roe-init
