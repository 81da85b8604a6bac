/* `roe dump`. */
#include "base/file.h"
#include "base/help.h"
#include "base/paths.h"
#include "dex/descriptor.h"
#include "tools/dex/commands.h"
#include "tools/dex/dex_set.h"
#include "tools/dex/listing.h"
#include "verifier/dex_hierarchy.h"

#include <stdio.h>

typedef struct {
    Arena arena;
    Texts paths, class_path, descriptors;
    bool only_lists, only_verifies;
    DexSet dumped, libraries;
} Dump;

static void dump_free(Dump *dump) {
    dex_set_free(&dump->dumped);
    dex_set_free(&dump->libraries);
    arena_free(&dump->arena);
}

static bool parse(Dump *dump, int count, char **arguments, Error *error) {
    static const struct option options[] = {
        {"list", no_argument, NULL, 'l'},
        {"verify", no_argument, NULL, 'v'},
        {"class", required_argument, NULL, 'c'},
        {"cp", required_argument, NULL, 'p'},
        {"classpath", required_argument, NULL, 'p'},
        {"class-path", required_argument, NULL, 'p'},
        {0},
    };
    Arena *arena = &dump->arena;
    for (int code; (code = getopt_long_only(count, arguments, "-:", options, NULL)) >= 0;) {
        switch (code) {
        case 'l': dump->only_lists = true; break;
        case 'v': dump->only_verifies = true; break;
        case 'p': texts_split(&dump->class_path, arena, optarg, ':'); break;
        case 'c':
            VECTOR_PUSH_IN(arena, &dump->descriptors,
                           text_ends_with(optarg, ";") ? optarg : descriptor_from_class_name(arena, optarg));
            break;
        case 1: VECTOR_PUSH_IN(arena, &dump->paths, optarg); break;
        default: return command_refuse_option(code, arguments, error);
        }
    }
    while (optind < count) VECTOR_PUSH_IN(arena, &dump->paths, arguments[optind++]);
    return dump->paths.count || help_refuse_usage("dump", error);
}

static bool is_chosen(const Dump *dump, const DexFile *dex, uint32_t class_def_index) {
    VECTOR_FOR_EACH (descriptor, &dump->descriptors) {
        if (text_equals(*descriptor, dex_class_descriptor(dex, &dex->class_defs[class_def_index]))) return true;
    }
    return !dump->descriptors.count;
}

static bool load(Dump *dump, Error *error) {
    VECTOR_FOR_EACH (path, &dump->paths) {
        if (!dex_set_add(&dump->dumped, *path, error)) return false;
    }
    VECTOR_FOR_EACH (path, &dump->class_path) {
        if (**path && !dex_set_add(&dump->libraries, *path, error)) return false;
    }
    VECTOR_FOR_EACH (descriptor, &dump->descriptors) {
        bool is_there = false;
        VECTOR_FOR_EACH (dex, &dump->dumped.files) is_there |= dex_find_class(&dex->file, *descriptor) != NULL;
        if (!is_there) return error_set(error, "there is no class %s", *descriptor);
    }
    return true;
}

static void list(const Dump *dump) {
    VECTOR_FOR_EACH (dex, &dump->dumped.files) {
        if (dex != dump->dumped.files.items) putchar('\n');
        listing_print_summary(dex->name, &dex->file);
        for (uint32_t i = 0; i < dex->file.class_def_count; i++) {
            if (is_chosen(dump, &dex->file, i))
                listing_print_class(&dex->file, &dex->file.class_defs[i], !dump->only_lists);
        }
    }
}

static bool verify_classes(const Dump *dump, DexHierarchy *hierarchy, Error *error) {
    size_t class_count = 0;
    size_t failed_count = 0;
    VECTOR_FOR_EACH (dex, &dump->dumped.files) {
        for (uint32_t i = 0; i < dex->file.class_def_count; i++) {
            if (!is_chosen(dump, &dex->file, i)) continue;
            class_count++;
            if (dex_hierarchy_verify(hierarchy, &dex->file, &dex->file.class_defs[i], error)) continue;
            report("%s: %s", dex->name, error->message);
            failed_count++;
        }
    }
    if (failed_count) return error_set(error, "%zu of %zu classes failed verification", failed_count, class_count);
    printf("%zu %s verified", class_count, class_count == 1 ? "class" : "classes");
    if (hierarchy->missing.count) printf("; %zu not found, and taken to fit", hierarchy->missing.count);
    putchar('\n');
    return true;
}

static bool verify(Dump *dump, Error *error) {
    const char *folder = paths_private_folder(&dump->arena, error);
    CLEANUP(file_unmap) Bytes bytes = {0};
    Odex boot;
    if (!folder || !file_map(arena_format(&dump->arena, "%s/boot.odex", folder), &bytes, error) ||
        !odex_open(bytes, &boot, error)) {
        return false;
    }
    CLEANUP(dex_hierarchy_free) DexHierarchy hierarchy = {.boot = &boot};
    VECTOR_FOR_EACH (dex, &dump->dumped.files) dex_hierarchy_add(&hierarchy, &dex->file);
    VECTOR_FOR_EACH (dex, &dump->libraries.files) dex_hierarchy_add(&hierarchy, &dex->file);
    return verify_classes(dump, &hierarchy, error);
}

int dump_command(int count, char **arguments, Error *error) {
    CLEANUP(dump_free) Dump dump = {0};
    if (!parse(&dump, count, arguments, error)) return EXIT_ROE_FAILED;
    if (!load(&dump, error)) return EXIT_FAILURE;
    if (dump.only_verifies) return verify(&dump, error) ? EXIT_SUCCESS : EXIT_FAILURE;
    list(&dump);
    return EXIT_SUCCESS;
}
