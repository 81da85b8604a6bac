# What a long run and the test suite's short one share.

FUZZ_BIN=$ROOT/build/fuzz
export UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=quarantine_size_mb=32 TMPDIR=$SCRATCH

# The largest allocation that an input may cause is a jar's entry of 256 MiB, in a buffer that doubles. The parsers'
# own messages are dropped.
FUZZ_OPTIONS=(-max_len=8192 -len_control=0 -rss_limit_mb=1500 -malloc_limit_mb=600 -timeout=50 -close_fd_mask=3 -reload=0)
