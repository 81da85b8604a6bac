# The program behind `roe install`, `uninstall`, `list`, `ps` and `kill`.

$(PRIVATE)/roe-apps: private EXTRA_LIBRARIES := -ljansson -lminizip -lmd -lcap
$(PRIVATE)/roe-apps: $(call objects_of,$(wildcard installer/*.c vm/cache/store*.c)) $(ZYGOTE_ARCHIVE) \
                     $(LAUNCHER_ARCHIVE) $(BASE_ARCHIVE)
	$(LINK_PROGRAM)

PRODUCTS += $(PRIVATE)/roe-apps
