# `make run`, `make test` and `make bench`. Each installs missing packages first, so it builds in a second make:
# as a prerequisite, the build would race the installation. PART picks parts of tests/run or tests/bench/run.

SUBMAKE = $(MAKE) --no-print-directory
EXAMPLE_JAR := build/examples/tour.jar
BENCH_PROGRAMS := build/bench/timer build/bench/floor build/bench/rate

.PHONY: run test bench unit-programs
run:
	@scripts/install-packages build
	+@$(SUBMAKE) all $(EXAMPLE_JAR)
	$(BIN)/roe run $(EXAMPLE_JAR)

test:
	@scripts/install-packages build test
	+@$(SUBMAKE) all unit-programs
	$(if $(if $(PART),$(findstring sanitize,$(PART)),yes),+@$(SUBMAKE) SANITIZE=1 all unit-programs)
	$(if $(if $(PART),$(filter fuzz scripts,$(PART)),yes),+@$(SUBMAKE) fuzz-programs)
	@JDK='$(JDK)' tests/run $(PART)

bench:
	@scripts/install-packages build bench
	+@$(SUBMAKE) all $(BENCH_PROGRAMS)
	@JDK='$(JDK)' tests/bench/run $(PART)

unit-programs: $(UNIT_TESTS)
	@:

$(EXAMPLE_JAR): examples/Tour.java
	@echo "JAR $@"
	@'$(JDK)/bin/javac' -d $(@D)/tour $<
	@'$(JDK)/bin/jar' --create --file $@ --main-class Tour -C $(@D)/tour .

# Static, because the floor is defined so, and so that the timer spawns at the least cost.
build/bench/%: tests/bench/%.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(CPPFLAGS) -std=gnu11 -O2 -Wall -Wextra -Werror -static $(filter %.c %.a,$^) -lm -o $@
build/bench/timer: $(wildcard bench/stopwatch.[ch] bench/statistics.[ch]) build/lib/libroe.a
