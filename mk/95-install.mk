# `make install`, `make uninstall` and `make deb`. The scripts get their paths in the environment, where no quoting can
# go wrong. BOOT_FILES=0 leaves out what is derived from the JDK, for a package that makes it when it is installed.

PREFIX ?= /usr/local
DESTDIR ?=
BOOT_FILES ?= 1
DEB_FOLDER ?= $(BUILD)

.PHONY: install uninstall deb
install: all
	@$(WITH_SOURCE_FACTS) packaging/install
uninstall:
	@packaging/uninstall
deb: all
	@$(WITH_SOURCE_FACTS) packaging/make-deb

WITH_SOURCE_FACTS = BUILD=$(BUILD) VERSION=$(VERSION) SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) JDK='$(JDK)'
export PREFIX DESTDIR BOOT_FILES DEB_FOLDER

$(PRIVATE)/roe-update-boot-files: packaging/roe-update-boot-files
	@install -D $< $@

$(PRIVATE)/init.rc: init/init.rc
	@install -D -m 644 $< $@

PRODUCTS += $(PRIVATE)/roe-update-boot-files $(PRIVATE)/init.rc
