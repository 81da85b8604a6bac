# The job that fills the cache of class paths.

$(PRIVATE)/roe-cache-job: private EXTRA_LIBRARIES := $(ZYGOTE_LIBRARIES)
$(PRIVATE)/roe-cache-job: $(BUILD)/obj/vm/tools/roe-cache-job.o $(ZYGOTE_ARCHIVE) $(VM_PROGRAM_INPUTS)
	$(LINK_VM_PROGRAM)

PRODUCTS += $(PRIVATE)/roe-cache-job
