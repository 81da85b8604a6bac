#include "init/parser.h"

#include "base/file.h"
#include "base/memory.h"
#include "init/commands.h"
#include "init/lexer.h"
#include "init/properties.h"
#include "init/service_options.h"
#include "init/services.h"
#include "init/values.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FILE_LIMIT_MIB = 1 };

typedef struct {
    Init *init;
    VECTOR(struct stat) read_files;
    size_t mistake_count;
} Parser;

/* The section that a line belongs to. One whose first line was a mistake is still read, and then dropped. */
typedef struct {
    Service *service;
    Action *action;
    bool is_kept;
    VECTOR(Statement) imports;
} Section;

static void note_mistake(Parser *parser, const Statement *statement, const Error *error) {
    statement_report(statement, "%s", error->message);
    parser->mistake_count++;
}

static bool parse_trigger(Arena *arena, const char *word, Action *action, Error *error) {
    const char *condition = text_after(word, "property:");
    if (!condition) {
        if (action->event) return error_set(error, "an action can wait for only one event");
        action->event = word;
        return value_name(word, "trigger", error);
    }
    const char *equals = strchr(condition, '=');
    if (!equals) return error_set(error, "expected: property:NAME=VALUE");
    const char *name = arena_copy_text(arena, condition, (size_t)(equals - condition));
    VECTOR_PUSH_IN(arena, &action->conditions, (Condition){name, equals + 1});
    return value_name(name, "property", error);
}

static bool begin_action(Init *init, const Texts *words, Section *section, Error *error) {
    section->action = ARENA_NEW(&init->arena, Action);
    for (size_t i = 1; i <= words->count; i += 2) {
        if (i == words->count || (i + 1 < words->count && !text_equals(words->items[i + 1], "&&"))) {
            return error_set(error, "expected: on TRIGGER [&& TRIGGER]...");
        }
        if (!parse_trigger(&init->arena, words->items[i], section->action, error)) return false;
    }
    VECTOR_PUSH_IN(&init->arena, &init->actions, section->action);
    return true;
}

static bool begin_service(Init *init, const Statement *statement, Section *section, Error *error) {
    const Texts *words = &statement->words;
    Service *service = section->service = ARENA_NEW(&init->arena, Service);
    if (words->count < 3) return error_set(error, "expected: service NAME PROGRAM [ARGUMENT...]");
    *service = service_with_defaults(words->items[1], statement);
    service->arguments = (Texts){.items = words->items + 2, .count = words->count - 2};
    Texts unused;
    section->is_kept = value_name(service->name, "service", error) &&
                       properties_expand_all(NULL, &service->arguments, &init->arena, &unused, error);
    return section->is_kept;
}

static void add_service(Parser *parser, Service *service) {
    Init *init = parser->init;
    VECTOR_FOR_EACH (earlier, &init->services) {
        if (!text_equals((*earlier)->name, service->name)) continue;
        Error error;
        error_set(&error, "service %s is already defined at %s:%u; say `override` to replace it", service->name,
                  (*earlier)->statement.file, (*earlier)->statement.line);
        if (!service->overrides) note_mistake(parser, &service->statement, &error);
        *earlier = service;
        return;
    }
    VECTOR_PUSH(&init->services, service);
}

static void end_section(Parser *parser, Section *section) {
    if (section->service && section->is_kept) add_service(parser, section->service);
    *section = (Section){.imports = section->imports};
}

static bool parse_statement(Parser *parser, Section *section, const Statement *statement, Error *error) {
    Init *init = parser->init;
    const char *first = statement->words.items[0];
    if (text_equals(first, "on") || text_equals(first, "service") || text_equals(first, "import")) {
        end_section(parser, section);
        if (text_equals(first, "on")) return begin_action(init, &statement->words, section, error);
        if (text_equals(first, "service")) return begin_service(init, statement, section, error);
        if (statement->words.count != 2) return error_set(error, "expected: import PATH");
        VECTOR_PUSH_IN(&init->arena, &section->imports, *statement);
        return true;
    }
    if (section->service) return service_option_parse(init, section->service, statement, error);
    if (section->action) return command_parse(init, statement, &section->action->commands, error);
    return error_set(error, "'%s' is in no section: one starts with `on`, `service` or `import`", first);
}

static bool read_path(Parser *parser, const char *path, Error *error);

static void follow_import(Parser *parser, const Statement *import) {
    Arena *arena = &parser->init->arena;
    Error error;
    const char *path = properties_expand(parser->init, import->words.items[1], arena, &error);
    const char *slash = strrchr(import->file, '/');
    if (path && *path != '/' && slash)
        path = arena_format(arena, "%.*s/%s", (int)(slash - import->file), import->file, path);
    if (!path || !read_path(parser, path, &error)) note_mistake(parser, import, &error);
}

static bool read_file(Parser *parser, const char *path, Error *error) {
    SCOPED_BUFFER(text);
    if (!file_read(path, &text, error)) return false;
    Lexer lexer = lexer_over(buffer_bytes(&text), path);
    Section section = {0};
    Statement statement;
    for (Lexed lexed; (lexed = lexer_next(&lexer, &parser->init->arena, &statement, error)) != LEXED_END;) {
        if (lexed == LEXED_MISTAKE || !parse_statement(parser, &section, &statement, error))
            note_mistake(parser, &statement, error);
    }
    end_section(parser, &section);
    VECTOR_FOR_EACH (import, &section.imports) follow_import(parser, import);
    return true;
}

static int is_rc_file(const struct dirent *entry) {
    return entry->d_type != DT_DIR && entry->d_name[0] != '.' && text_ends_with(entry->d_name, ".rc");
}

static bool read_folder(Parser *parser, const char *path, Error *error) {
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_rc_file, alphasort);
    bool is_read = count >= 0 || error_set_errno(error, "%s", path);
    for (int i = 0; i < count; i++) {
        is_read =
            is_read && read_path(parser, arena_format(&parser->init->arena, "%s/%s", path, entries[i]->d_name), error);
        free(entries[i]);
    }
    return is_read;
}

/* Each file is read once, so imports may form a cycle. */
static bool read_path(Parser *parser, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) return error_set_errno(error, "%s", path);
    VECTOR_FOR_EACH (seen, &parser->read_files) {
        if (file_is_same(seen, &status)) return true;
    }
    VECTOR_PUSH_IN(&parser->init->arena, &parser->read_files, status);
    if (S_ISDIR(status.st_mode)) return read_folder(parser, path, error);
    if (S_ISCHR(status.st_mode) || (size_t)status.st_size > FILE_LIMIT_MIB * MIB) {
        return error_set(error, "%s is not a text of at most %d MiB", path, FILE_LIMIT_MIB);
    }
    return read_file(parser, path, error);
}

static void check_commands(Parser *parser, const Commands *commands) {
    Error error;
    VECTOR_FOR_EACH (command, commands) {
        if (!command_check(parser->init, command, &error)) note_mistake(parser, &command->statement, &error);
    }
}

static void check_sockets(Parser *parser) {
    Texts names = {0};
    Error error;
    VECTOR_FOR_EACH (service, &parser->init->services) {
        VECTOR_FOR_EACH (socket, &(*service)->sockets) {
            error_set(&error, "there is already a socket named %s", socket->name);
            VECTOR_FOR_EACH (name, &names) {
                if (text_equals(*name, socket->name)) note_mistake(parser, &(*service)->statement, &error);
            }
            VECTOR_PUSH_IN(&parser->init->arena, &names, socket->name);
        }
    }
}

bool parser_read(Init *init, const char *path) {
    Parser parser = {.init = init};
    Error error;
    if (!read_path(&parser, path, &error)) {
        init_log(init, 0, "%s", error.message);
        return false;
    }
    VECTOR_FOR_EACH (action, &init->actions) check_commands(&parser, &(*action)->commands);
    VECTOR_FOR_EACH (service, &init->services) check_commands(&parser, &(*service)->on_restart);
    check_sockets(&parser);
    return parser.mistake_count == 0;
}
