/* What `roe list` and `roe ps` print: a table, or a JSON array with an object for each row. */
#pragma once

#include "base/texts.h"

#include <jansson.h>

typedef struct {
    Texts cells; /* row by row, starting with the headings */
    size_t column_count;
    json_t *objects;
    Arena *arena;
} Listing;

/* The headings are separated by spaces. */
Listing listing_new(const char *headings, Arena *arena);
/* Takes over the object. There is a cell for each heading. */
void listing_add(Listing *listing, json_t *object, const char *const *cells);
/* The words as they would be typed to a shell, so that none can steer the terminal or pass for two. */
const char *listing_quote(const Listing *listing, const Texts *words);
void listing_print_and_free(Listing *listing, bool as_json);
