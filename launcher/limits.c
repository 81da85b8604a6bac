#include "launcher/limits.h"

#include "base/texts.h"

#include <inttypes.h>
#include <strings.h>

#define LARGEST_AMOUNT 1e17

/* Each table has its largest unit first, and ends with a zeroed row. */
typedef struct {
    const char *suffix;
    uint64_t size;
} Unit;

static const Unit durations[] = {{"h", 3600000000}, {"m", 60000000}, {"s", 1000000}, {"ms", 1000}, {"us", 1}, {0}};
static const Unit sizes[] = {{"t", 1024 * GIB}, {"g", GIB}, {"m", MIB}, {"k", KIB}, {"", 1}, {0}};
static const Unit counts[] = {{"", 1}, {0}};

static const struct {
    const char *option;
    Verdict verdict;
    const Unit *units;
    uint64_t smallest;
    const char *form;
} kinds[LIMIT_COUNT] = {
    [LIMIT_CPU] = {"--cpu-limit", VERDICT_CPU_LIMIT, durations, 1, "a time above 0 with its unit, such as 500ms or 2s"},
    [LIMIT_TIME] = {"--time-limit", VERDICT_TIME_LIMIT, durations, 1,
                    "a time above 0 with its unit, such as 500ms or 2s"},
    [LIMIT_MEMORY] = {"--memory-limit", VERDICT_MEMORY_LIMIT, sizes, 4 * MIB,
                      "a size of at least 4m, such as 64m or 2g"},
    [LIMIT_OUTPUT] = {"--output-limit", VERDICT_OUTPUT_LIMIT, sizes, 0, "a size, such as 4096, 64k or 1m"},
    [LIMIT_DISK] = {"--disk-limit", VERDICT_DISK_LIMIT, sizes, 0, "a size, such as 16m or 2g"},
    [LIMIT_THREADS] = {"--thread-limit", VERDICT_THREAD_LIMIT, counts, 1, "a whole number above 0"},
};

const char *limit_option(Limit limit) {
    return kinds[limit].option;
}

Verdict limit_verdict(Limit limit) {
    return kinds[limit].verdict;
}

const char *limit_format(Limit limit, uint64_t amount, Arena *arena) {
    const Unit *unit = kinds[limit].units;
    while (unit->size > 1 && (!amount || amount % unit->size)) unit++;
    return arena_format(arena, "%" PRIu64 "%s", amount / unit->size, unit->suffix);
}

/* Digits, perhaps with a fraction. strtod would follow the locale, and take "nan" and "0x1p3". Returns the rest. */
static const char *read_decimal(const char *text, double *number) {
    double digits = 0, divisor = 0;
    for (; (*text >= '0' && *text <= '9') || (*text == '.' && divisor == 0); text++) {
        divisor = *text == '.' ? 1 : divisor * 10;
        if (*text != '.') digits = digits * 10 + (*text - '0');
    }
    *number = divisor > 0 ? digits / divisor : digits;
    return text;
}

bool limits_parse(Limits *limits, Limit limit, const char *text, Error *error) {
    double number;
    const char *suffix = read_decimal(text, &number);
    const Unit *unit = kinds[limit].units;
    while (unit->suffix && strcasecmp(unit->suffix, suffix) != 0) unit++;
    double amount = number * (double)unit->size + 0.5;
    bool is_number = strpbrk(text, "0123456789") && (unit->size > 1 || !strchr(text, '.'));
    if (unit->suffix && is_number && !(amount < LARGEST_AMOUNT)) {
        return error_set(error, "%s %s is too large", kinds[limit].option, text);
    }
    if (!unit->suffix || !is_number || (uint64_t)amount < kinds[limit].smallest) {
        return error_set(error, "%s takes %s, not \"%s\"", kinds[limit].option, kinds[limit].form, text);
    }
    limits_set(limits, limit, (uint64_t)amount);
    return true;
}
