# The jobs that read manifests and list folders, and those that fill the cache: with the odex of a class path, and with app images.

CACHE_JOBS := $(PRIVATE)/roe-cache-job $(PRIVATE)/roe-image-job
$(CACHE_JOBS): private EXTRA_LIBRARIES := $(ZYGOTE_LIBRARIES)
$(CACHE_JOBS): $(PRIVATE)/%: $(BUILD)/obj/vm/tools/%.o $(ZYGOTE_ARCHIVE) $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

# A first launch waits for this one, so it loads no library that it can do without.
$(PRIVATE)/roe-manifest-job: private EXTRA_LIBRARIES := -lz
$(PRIVATE)/roe-manifest-job: $(call objects_of,vm/tools/roe-manifest-job.c) $(ZYGOTE_ARCHIVE) $(VM_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

# Each launch from a cached folder waits for this one.
$(PRIVATE)/roe-folder-job: private EXTRA_LIBRARIES := -lmd
$(PRIVATE)/roe-folder-job: $(call objects_of,vm/tools/roe-folder-job.c) $(VM_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

PRODUCTS += $(CACHE_JOBS) $(PRIVATE)/roe-manifest-job $(PRIVATE)/roe-folder-job
