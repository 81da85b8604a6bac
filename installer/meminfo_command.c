/* `roe meminfo`. The zygote says which apps there are, and the kernel what they hold. */
#include "base/parallel.h"
#include "installer/commands.h"
#include "installer/footprint.h"
#include "installer/listing.h"
#include "installer/running_apps.h"
#include "launcher/run_report.h"

#include <errno.h>
#include <stdio.h>

#define FIGURE_HEADINGS "PSS PRIVATE-DIRTY PRIVATE-CLEAN SHARED SWAPPED"

static const char *const figure_keys[FIGURE_COUNT] = {
    [FIGURE_PSS] = "pss_bytes",
    [FIGURE_PRIVATE_DIRTY] = "private_dirty_bytes",
    [FIGURE_PRIVATE_CLEAN] = "private_clean_bytes",
    [FIGURE_SHARED] = "shared_bytes",
    [FIGURE_SWAPPED] = "swapped_bytes",
};

static const char *const area_names[AREA_COUNT] = {
    [AREA_IMAGE] = "image",
    [AREA_ZYGOTE] = "zygote",
    [AREA_ALLOCATION] = "allocation",
    [AREA_LARGE_OBJECT] = "large_object",
    [AREA_METADATA] = "metadata",
    [AREA_CODE] = "code",
    [AREA_DEX] = "dex",
    [AREA_STACKS] = "stacks",
    [AREA_NATIVE] = "native",
};

typedef struct {
    RunningApp *app;
    Footprint footprint;
    int failure; /* an errno, or 0 */
} Measurement;

typedef struct {
    VECTOR(Measurement) apps;
    Footprint sum;
} Survey;

/* JSON */

static json_t *figures_to_json(json_t *object, const Figures *figures) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        json_object_set_new(object, figure_keys[figure], json_integer((json_int_t)figures->bytes[figure]));
    }
    return object;
}

static json_t *footprint_to_json(json_t *object, const Footprint *footprint) {
    figures_to_json(object, &footprint->total);
    json_object_set_new(object, "page_table_bytes", json_integer((json_int_t)footprint->page_table_bytes));
    json_object_set_new(object, "saved_bytes", json_integer((json_int_t)footprint_saved_bytes(footprint)));
    json_t *spaces = json_object();
    for (Area area = 0; area < AREA_COUNT; area++) {
        json_object_set_new(spaces, area_names[area], figures_to_json(json_object(), &footprint->areas[area]));
    }
    json_object_set_new(object, "spaces", spaces);
    return object;
}

static void print_json(const Survey *survey) {
    json_t *apps = json_array();
    VECTOR_FOR_EACH (measured, &survey->apps) {
        const RunningApp *app = measured->app;
        json_t *object = json_pack("{sI so sb}", "pid", (json_int_t)app->pid, "name", run_report_text(app->name),
                                   "zygote", app->is_zygote);
        json_array_append_new(apps, footprint_to_json(object, &measured->footprint));
    }
    json_t *all = json_pack("{so so}", "apps", apps, "total", footprint_to_json(json_object(), &survey->sum));
    json_dumpf(all, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(all);
}

/* Tables */

static const char *in_kibibytes(Arena *arena, uint64_t bytes) {
    return arena_format(arena, "%luK", bytes / KIB);
}

/* The last cell is read only if the listing has a column for it. */
static void add_row(Listing *listing, const char *first, const Figures *figures, const char *last) {
    const char *cells[FIGURE_COUNT + 2] = {first, [FIGURE_COUNT + 1] = last};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        cells[1 + figure] = in_kibibytes(listing->arena, figures->bytes[figure]);
    }
    listing_add(listing, json_null(), cells);
}

static void print_tables(const Survey *survey, Arena *arena) {
    Listing apps = listing_new("PID " FIGURE_HEADINGS " NAME", arena);
    VECTOR_FOR_EACH (measured, &survey->apps) {
        const char *name = listing_quote(&apps, &(Texts){.items = &measured->app->name, .count = 1});
        add_row(&apps, arena_format(arena, "%u", measured->app->pid), &measured->footprint.total,
                arena_format(arena, "%s%s", name, measured->app->is_zygote ? " (zygote)" : ""));
    }
    listing_print_and_free(&apps, false);
    if (!survey->apps.count) return;
    putchar('\n');
    Listing spaces = listing_new("SPACE " FIGURE_HEADINGS, arena);
    for (Area area = 0; area < AREA_COUNT; area++) add_row(&spaces, area_names[area], &survey->sum.areas[area], NULL);
    add_row(&spaces, "total", &survey->sum.total, NULL);
    listing_print_and_free(&spaces, false);
    printf("\nPage tables take %s more. Sharing saves %s.\n", in_kibibytes(arena, survey->sum.page_table_bytes),
           in_kibibytes(arena, footprint_saved_bytes(&survey->sum)));
}

static void measure(void *all, size_t index) {
    Measurement *measured = (Measurement *)all + index;
    Error error;
    measured->failure = footprint_measure((pid_t)measured->app->pid, &measured->footprint, &error) ? 0 : errno;
    if (measured->failure && measured->failure != ESRCH)
        report("cannot measure app %u: %s", measured->app->pid, error.message);
}

/* Drops the apps that have ended meanwhile. Returns false if one is there and cannot be measured. */
static bool measure_all(Survey *survey) {
    /* The kernel walks all of an app's page tables, which is nearly the whole cost. */
    parallel_for(survey->apps.count, measure, survey->apps.items);
    bool is_measured = true;
    size_t kept_count = 0;
    VECTOR_FOR_EACH (measured, &survey->apps) {
        is_measured &= !measured->failure || measured->failure == ESRCH;
        if (measured->failure) continue;
        footprint_add(&survey->sum, &measured->footprint);
        survey->apps.items[kept_count++] = *measured;
    }
    survey->apps.count = kept_count;
    return is_measured;
}

int meminfo_command(Invocation *invocation) {
    bool as_json = invocation_take_flag(invocation, "--json");
    const char *subject = invocation->arguments.count ? invocation->arguments.items[0] : NULL;
    if (invocation->arguments.count > 1 || (subject && *subject == '-')) {
        return invocation_show_usage(invocation, "meminfo");
    }
    RunningApps apps = {0};
    bool is_whole = running_apps_list(invocation, &apps, &invocation->error);
    const RunningApp *wanted = subject ? running_apps_find(&apps, subject) : NULL;
    Survey survey = {0};
    VECTOR_FOR_EACH (app, &apps) {
        if (!subject || app == wanted) VECTOR_PUSH_IN(&invocation->arena, &survey.apps, (Measurement){.app = app});
    }
    bool is_measured = measure_all(&survey);
    if (!is_whole && !survey.apps.count) return FAILED;
    if (subject && !survey.apps.count) {
        if (is_measured) report("no running app that you may see has the pid %s", subject);
        return EXIT_FAILURE;
    }
    if (as_json) {
        print_json(&survey);
    } else {
        print_tables(&survey, &invocation->arena);
    }
    return !is_whole && !subject ? FAILED : is_measured ? EXIT_SUCCESS : EXIT_FAILURE;
}
