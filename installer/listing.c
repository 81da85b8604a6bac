#include "installer/listing.h"

#include "base/shell_word.h"

#include <stdio.h>

Listing listing_new(const char *headings, Arena *arena) {
    Listing listing = {.objects = json_array(), .arena = arena};
    texts_split(&listing.cells, arena, headings, ' ');
    listing.column_count = listing.cells.count;
    return listing;
}

void listing_add(Listing *listing, json_t *object, const char *const *cells) {
    json_array_append_new(listing->objects, object);
    for (size_t i = 0; i < listing->column_count; i++) VECTOR_PUSH_IN(listing->arena, &listing->cells, cells[i]);
}

const char *listing_quote(const Listing *listing, const Texts *words) {
    return shell_words_quote(words, listing->arena);
}

static size_t width_of(const char *cell) {
    return MIN(mbstowcs(NULL, cell, 0), strlen(cell));
}

static void print_table(const Listing *listing) {
    size_t *widths = ARENA_ARRAY(listing->arena, size_t, listing->column_count);
    const char **cells = listing->cells.items;
    for (size_t i = 0; i < listing->cells.count; i++) {
        size_t column = i % listing->column_count;
        widths[column] = MAX(widths[column], width_of(cells[i]));
    }
    for (size_t i = 0; i < listing->cells.count; i++) {
        size_t column = i % listing->column_count;
        if (column + 1 == listing->column_count) {
            puts(cells[i]);
        } else {
            printf("%s%*s  ", cells[i], (int)(widths[column] - width_of(cells[i])), "");
        }
    }
}

void listing_print_and_free(Listing *listing, bool as_json) {
    if (as_json) {
        json_dumpf(listing->objects, stdout, JSON_INDENT(2));
        putchar('\n');
    } else if (json_array_size(listing->objects)) {
        print_table(listing);
    }
    json_decref(listing->objects);
}
