# The program behind `roe dex` and `roe dump`. It holds no VM.

$(PRIVATE)/roe-dex: private EXTRA_LIBRARIES := -lminizip -lz -lmd
$(PRIVATE)/roe-dex: $(call objects_of,vm/tools/roe-dex.c $(wildcard vm/tools/dex/*.c vm/verifier/*.c)) \
                    $(FORMATS_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

PRODUCTS += $(PRIVATE)/roe-dex
