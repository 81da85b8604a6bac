/* The code that joins texts and values into a new string. It measures them, and fills one array from its end. */
#pragma once

#include "runtime/sites/site_class.h"

enum {
    CONCATENATION_MAX_WORDS = 200, /* of operands; the library refuses more */
    CONCATENATION_LOCAL_WORDS = 4,
};

typedef struct {
    const char *text; /* NULL for a value */
    char type;        /* a value's, with 'L' for a String or null */
    uint32_t value;   /* its register, which may be overwritten */
} ConcatenationPart;

typedef VECTOR(ConcatenationPart) ConcatenationParts;

/* Ends the method, which has CONCATENATION_LOCAL_WORDS to spare, by returning the string. */
void concatenation_emit(SiteClass *class, ConcatenationParts *parts);
