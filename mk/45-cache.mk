# The jobs that fill the cache: with the odex of a class path, and with app images.

CACHE_JOBS := $(PRIVATE)/roe-cache-job $(PRIVATE)/roe-image-job
$(CACHE_JOBS): private EXTRA_LIBRARIES := $(ZYGOTE_LIBRARIES)
$(CACHE_JOBS): $(PRIVATE)/%: $(BUILD)/obj/vm/tools/%.o $(ZYGOTE_ARCHIVE) $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

PRODUCTS += $(CACHE_JOBS)
