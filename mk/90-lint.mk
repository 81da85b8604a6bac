# `make lint` checks the format of all C and runs clang-tidy on it, and checks the direction of includes. A stamp records
# each file that passed. `make lint FILES='vm/gc/*.c'` checks those alone.

LINT_FILES := $(if $(FILES),$(wildcard $(FILES)),$(shell find * -path build -prune -o -name '*.[ch]' -print))
LINT_STAMPS := $(LINT_FILES:%=build/lint/%.format) $(patsubst %,build/lint/%.tidy,$(filter %.c,$(LINT_FILES)))
# Assertions are on, because they tell the analyser what cannot happen.
LINT_FLAGS = $(CPPFLAGS) -Ilauncher/include -std=gnu11 -DROE_ASSERTIONS

build/lint/%.format: % .clang-format
	@mkdir -p $(@D)
	@clang-format --dry-run --Werror $<
	@touch $@

build/lint/%.tidy: % .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@$(CC) $(LINT_FLAGS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics
	@touch $@

.PHONY: lint lint-files
lint:
	@scripts/install-packages build test lint
	@$(MAKE) --no-print-directory --keep-going lint-files

lint-files: $(LINT_STAMPS)
	@scripts/check-includes
	@echo "lint: $(words $(LINT_FILES)) files are clean"

-include $(wildcard $(LINT_STAMPS:%=%.d))
