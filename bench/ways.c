#include "bench/ways.h"

#include "zygote/installed/command_line.h"
#include "zygote/sandbox/grants.h"

enum { COLD_TRAITS = TRAIT_JAVA | TRAIT_ROEVM, ZYGOTE_TRAITS = TRAIT_PRELOADED | TRAIT_NO_POOL | TRAIT_NO_SANDBOX };

static const struct {
    const char *name;
    Trait trait;
    const char *description;
} traits[] = {
    {"java", TRAIT_JAVA, "the JDK's own java"},
    {"roevm", TRAIT_ROEVM, "roe's VM, started cold"},
    {"preloaded", TRAIT_PRELOADED, "with a list of preloaded classes"},
    {"no-pool", TRAIT_NO_POOL, "forking only when the request comes"},
    {"no-sandbox", TRAIT_NO_SANDBOX, "without the sandbox"},
    {"interpreted", TRAIT_INTERPRETED, "with -Xint"},
};

typedef struct {
    const BenchOptions *options;
    BenchOptions spelt_out; /* the same, but with an installed app's name replaced by what it stands for */
    bool has_app_zygote;
    const ZygoteSetup *user;
    Arena *arena;
    Ways *ways;
    Error *error;
} Chooser;

static void add_words(Arena *arena, Texts *words, const Texts *more) {
    VECTOR_FOR_EACH (word, more) VECTOR_PUSH_IN(arena, words, *word);
}

static bool spell_out_installed_app(Chooser *chooser) {
    Texts words = chooser->options->app_words;
    const char *const *name = run_options_find_bare_word(words);
    InstalledApp app;
    InstalledState state =
        name ? installed_app_read(chooser->user->folders.data, *name, chooser->arena, &app, chooser->error)
             : INSTALLED_ABSENT;
    if (state != INSTALLED_FOUND) return state == INSTALLED_ABSENT;
    Texts options = {.items = words.items, .count = (size_t)(name - words.items)};
    words = installed_command_line(&app, options, chooser->options->run.java.app_arguments, chooser->arena);
    if (!bench_options_parse(words, chooser->arena, &chooser->spelt_out, chooser->error)) return false;
    chooser->has_app_zygote = app.preload.is_wanted;
    installed_settle_grants(&app, &chooser->spelt_out.run, chooser->arena);
    return true;
}

/* java needs to be told that a file is a jar, and takes no class file. */
static void add_cold_arguments(const BenchOptions *options, Arena *arena, Way *way) {
    const JavaOptions *java = &options->run.java;
    const char *app = options->app_words.items[options->app_words.count - java->app_arguments.count - 1];
    bool has_jar_option = false;
    VECTOR_FOR_EACH (word, &options->java_words) has_jar_option |= text_equals(*word, "-jar");
    add_words(arena, &way->arguments, &options->java_words);
    if (way->traits & TRAIT_JAVA && java->app_kind == JAVA_APP_JAR && !has_jar_option)
        VECTOR_PUSH_IN(arena, &way->arguments, "-jar");
    if (way->traits & TRAIT_JAVA && java->app_kind == JAVA_APP_CLASS_FILE) {
        VECTOR_PUSH_IN(arena, &way->arguments, arena_format(arena, "--class-path=%s", java->class_path_text));
        app = arena_copy_text(arena, basename(app), strlen(basename(app)) - strlen(".class"));
    }
    VECTOR_PUSH_IN(arena, &way->arguments, app);
    add_words(arena, &way->arguments, &java->app_arguments);
}

static void set_command(const Chooser *chooser, Way *way) {
    Arena *arena = chooser->arena;
    const char *program = way->traits & TRAIT_JAVA
                              ? arena_format(arena, "%s/bin/java", chooser->user->jdk)
                              : arena_format(arena, "%s/../../bin/%s", chooser->user->private_folder,
                                             way_is_forked(way) ? "roe" : "roevm");
    VECTOR_PUSH_IN(arena, &way->program, program);
    if (way->traits & TRAIT_INTERPRETED) VECTOR_PUSH_IN(arena, &way->arguments, "-Xint");
    if (way->traits & TRAIT_NO_SANDBOX) VECTOR_PUSH_IN(arena, &way->arguments, "--allow-all");
    if (way_is_forked(way)) {
        VECTOR_PUSH_IN(arena, &way->program, "run");
        add_words(arena, &way->arguments, &chooser->options->app_words);
    } else {
        add_cold_arguments(&chooser->spelt_out, arena, way);
    }
}

static void add_way(const Chooser *chooser, unsigned wanted, const char *class_list) {
    Arena *arena = chooser->arena;
    Way way = {.traits = wanted, .class_list = class_list};
    way.is_confined = way_is_forked(&way) && !(wanted & TRAIT_NO_SANDBOX) && !chooser->spelt_out.run.allow_all;
    Texts names = {0}, descriptions = {0};
    if (way_is_forked(&way)) VECTOR_PUSH_IN(arena, &descriptions, "the zygote");
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        if (!(wanted & traits[i].trait)) continue;
        VECTOR_PUSH_IN(arena, &names,
                       traits[i].trait == TRAIT_PRELOADED ? arena_format(arena, "preloaded:%s", class_list)
                                                          : traits[i].name);
        VECTOR_PUSH_IN(arena, &descriptions,
                       arena_format(arena, "%s%s", descriptions.count ? " " : "", traits[i].description));
    }
    way.name = wanted ? texts_join(&names, arena, '+') : "zygote";
    way.description = wanted ? texts_join(&descriptions, arena, ',') : "a child from the pool, with compiled code";
    VECTOR_FOR_EACH (earlier, chooser->ways) {
        if (text_equals(earlier->name, way.name)) return;
    }
    set_command(chooser, &way);
    VECTOR_PUSH_IN(arena, chooser->ways, way);
}

static bool parse_traits(const Chooser *chooser, const char *name, unsigned *wanted) {
    Texts words = {0};
    bool needs_zygote = false;
    texts_split(&words, chooser->arena, name, '+');
    VECTOR_FOR_EACH (word, &words) {
        size_t i = 0;
        while (i < COUNT_OF(traits) && !text_equals(*word, traits[i].name)) i++;
        if (i < COUNT_OF(traits)) {
            *wanted |= traits[i].trait;
        } else if (text_equals(*word, "zygote")) {
            needs_zygote = true;
        } else {
            return error_set(chooser->error,
                             "there is no way named \"%s\": --ways takes all, or some of zygote, no-pool, interpreted, "
                             "preloaded, no-sandbox, roevm and java",
                             *word);
        }
    }
    if (__builtin_popcount(*wanted & COLD_TRAITS) + (needs_zygote || *wanted & ZYGOTE_TRAITS) <= 1) return true;
    return error_set(chooser->error, "%s is not a way: java and roevm combine only with interpreted", name);
}

static bool suits_java(const Chooser *chooser) {
    return chooser->spelt_out.run.java.app_kind != JAVA_APP_DEX;
}

static bool add_named_way(const Chooser *chooser, const char *name) {
    const Texts *lists = &chooser->options->class_lists;
    unsigned wanted = 0;
    if (!parse_traits(chooser, name, &wanted)) return false;
    if (wanted & TRAIT_JAVA && !suits_java(chooser)) return error_set(chooser->error, "java cannot run DEX");
    if (wanted == TRAIT_NO_POOL && chooser->has_app_zygote)
        return error_set(chooser->error, "no-pool does not apply to an app's own zygote, which always has a pool");
    if (!(wanted & TRAIT_PRELOADED)) {
        add_way(chooser, wanted, NULL);
        return true;
    }
    VECTOR_FOR_EACH (list, lists) add_way(chooser, wanted, *list);
    return lists->count || error_set(chooser->error, "the way %s needs --preloaded-classes FILE", name);
}

static const char *list_confined(const Chooser *chooser) {
    return chooser->has_app_zygote ? "zygote,interpreted" : "zygote,no-pool,interpreted";
}

static const char *list_all(const Chooser *chooser, Texts *notes) {
    if (!suits_java(chooser)) VECTOR_PUSH_IN(chooser->arena, notes, "java was left out, since it cannot run DEX");
    return arena_format(chooser->arena, "%s%s,roevm%s", list_confined(chooser),
                        chooser->spelt_out.run.allow_all ? "" : ",no-sandbox", suits_java(chooser) ? ",java" : "");
}

/* No app gets out of the sandbox unless the user has asked for that. */
static Texts list_names(const Chooser *chooser, Texts *notes) {
    Arena *arena = chooser->arena;
    Texts names = {0};
    VECTOR_FOR_EACH (name, &chooser->options->way_names) {
        texts_split(&names, arena, text_equals(*name, "all") ? list_all(chooser, notes) : *name, ',');
    }
    if (names.count) return names;
    bool allows_all = chooser->spelt_out.run.allow_all;
    texts_split(&names, arena, allows_all ? list_all(chooser, notes) : list_confined(chooser), ',');
    if (!allows_all)
        VECTOR_PUSH_IN(arena, notes, "--ways all adds no-sandbox, roevm and java, which run the app unconfined");
    return names;
}

bool ways_choose(const BenchOptions *options, const ZygoteSetup *user, Arena *arena, Ways *ways, Texts *notes,
                 Error *error) {
    Chooser chooser = {options, *options, false, user, arena, ways, error};
    if (!spell_out_installed_app(&chooser)) return false;
    if (chooser.has_app_zygote)
        VECTOR_PUSH_IN(
            arena, notes,
            "the app has a zygote of its own, which a launch with -Xint, a grant or a VM option does not use");
    Texts names = list_names(&chooser, notes);
    VECTOR_FOR_EACH (name, &names) {
        if (!add_named_way(&chooser, *name)) return false;
    }
    bool uses_lists = false, has_sandbox = false;
    VECTOR_FOR_EACH (way, ways) uses_lists |= way->class_list != NULL;
    if (options->class_lists.count && !uses_lists && !add_named_way(&chooser, "preloaded")) return false;
    VECTOR_FOR_EACH (way, ways) has_sandbox |= way->is_confined;
    /* Our zygotes do not know all of the user's folders, so refuse here what the user's zygote would. */
    Grants grants;
    return !has_sandbox || grants_resolve(&chooser.spelt_out.run, user, arena, &grants, error);
}
