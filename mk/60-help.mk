# What is made from the pages in help/: the text of --help, the manual pages, and the tables for completion.

VERSION := $(shell sed -n 's/^\#define ROE_VERSION "\(.*\)"/\1/p' vm/base/version.h)
# The time of the last commit, so that one source gives the same pages and package whenever it is built.
SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || date +%s)

# `roe --help` lists the everyday commands first.
FIRST_COMMANDS := $(patsubst %,help/roe-%.txt,run batch install uninstall list ps kill)
COMMAND_PAGES := $(FIRST_COMMANDS) $(filter-out $(FIRST_COMMANDS),$(sort $(wildcard help/roe-*.txt)))
PAGES := $(COMMAND_PAGES) $(wildcard help/programs/*.txt)
PAGE_INPUTS := $(wildcard help/*.awk help/parts/*.txt)
EXPAND_PAGE = awk -v commands='$(COMMAND_PAGES)' -f help/expand.awk

MANUAL := $(BUILD)/share/man
# `roe zygote` is roe-zygote(1), and the program of that name is roe-zygote(8).
MANUAL_PAGES := $(COMMAND_PAGES:help/%.txt=$(MANUAL)/man1/%.1) $(MANUAL)/man1/roe.1 $(MANUAL)/man1/roevm.1 \
                $(MANUAL)/man8/roe-zygote.8 $(MANUAL)/man8/roe-init.8

$(PRIVATE)/help/%.txt: help/%.txt $(PAGE_INPUTS)
	@mkdir -p $(@D)
	@$(EXPAND_PAGE) $< >$@

$(PRIVATE)/help/%.words: help/%.txt $(PAGE_INPUTS)
	@mkdir -p $(@D)
	@$(EXPAND_PAGE) -v with_accepted=1 $< | awk -f help/page.awk -f help/words.awk >$@

$(PRIVATE)/help/programs/roe.txt $(PRIVATE)/help/programs/roe.words: $(COMMAND_PAGES)

define MAKE_MANUAL_PAGE
@mkdir -p $(@D)
@awk -v section=$(subst .,,$(suffix $@)) -v version=$(VERSION) -v date=$$(date -u -d @$(SOURCE_DATE_EPOCH) +%F) \
    -f help/page.awk -f help/manual.awk $< >$@
endef

$(MANUAL)/man1/roe-%.1: $(PRIVATE)/help/roe-%.txt vm/base/version.h
	$(MAKE_MANUAL_PAGE)
$(MANUAL)/man1/%.1: $(PRIVATE)/help/programs/%.txt vm/base/version.h
	$(MAKE_MANUAL_PAGE)
$(MANUAL)/man8/%.8: $(PRIVATE)/help/programs/%.txt vm/base/version.h
	$(MAKE_MANUAL_PAGE)

$(PRIVATE)/roe-complete: packaging/completion/roe-complete
	@install -D $< $@

PRODUCTS += $(PAGES:%=$(PRIVATE)/%) $(PAGES:%.txt=$(PRIVATE)/%.words) $(MANUAL_PAGES) $(PRIVATE)/roe-complete
