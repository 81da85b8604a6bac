#include "bench/outputs.h"

#include "base/file.h"
#include "base/launch_inputs.h"
#include "bench/formats.h"

#include <locale.h>
#include <unistd.h>

static const struct {
    const char *what;
    void (*write)(const Results *results, Buffer *out);
} formats[FORMAT_COUNT] = {
    [FORMAT_JSON] = {"JSON", format_json}, [FORMAT_CSV] = {"CSV", format_csv}, [FORMAT_HTML] = {"page", format_page}};

static bool is_standard_output(const char *path) {
    return path && (text_equals(path, STANDARD_OUTPUT_PATH) || text_equals(path, "/dev/stdout"));
}

static bool is_same_file(const ResultFile *file, const char *path) {
    return S_ISREG(file->status.st_mode) && file_is_at(path, &file->status);
}

static bool is_needed(const ResultFile *file, const BenchOptions *options, Format format) {
    bool is_needed = is_same_file(file, options->input_path) || launch_inputs_have(&options->run.java, &file->status);
    VECTOR_FOR_EACH (path, &options->class_lists) is_needed |= is_same_file(file, *path);
    for (Format other = 0; other < format; other++) is_needed |= is_same_file(file, options->output_paths[other]);
    return is_needed;
}

bool outputs_open(Outputs *outputs, const BenchOptions *options, Arena *arena, Error *error) {
    *outputs = (Outputs){0};
    int printed_count = 0;
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        const char *path = options->output_paths[format], *what = formats[format].what;
        printed_count += is_standard_output(path);
        if (!path || is_standard_output(path)) continue;
        Output *output = &outputs->each[format];
        output->is_new = access(path, F_OK) != 0;
        if (!result_file_reserve(&output->file, what, path, &options->run.writable, arena, error)) return false;
        if (is_needed(&output->file, options, format)) return error_set(error, NAMED_TWICE_FORMAT, what, path);
    }
    return printed_count <= 1 || error_set(error, "only one of --json, --csv and --html can go to standard output");
}

static bool print(const Buffer *text, Error *error) {
    return file_write_all(STDOUT_FILENO, text->items, text->count) || error_set_errno(error, "cannot write the output");
}

static bool write_output(Output *output, const Buffer *text, Error *error) {
    ResultFile *file = &output->file;
    if (!file->path) return print(text, error);
    bool is_written = result_file_reclaim(file) && file_write_all(file->descriptor, text->items, text->count);
    output->is_new &= !is_written;
    is_written = result_file_close(file, is_written, error);
    file->descriptor = -1;
    return is_written;
}

/* One that cannot be written does not cost the others. */
bool outputs_write(Outputs *outputs, const Results *results, Error *error) {
    const char *const *paths = results->options->output_paths;
    SCOPED_BUFFER(table);
    format_table(results, &table);
    bool is_written = true, has_printed = false;
    setlocale(LC_CTYPE, "C.UTF-8");
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        bool would_lose_results = !results->baseline && outputs->each[format].file.status.st_size;
        if (!paths[format] || would_lose_results) continue;
        SCOPED_BUFFER(text);
        formats[format].write(results, &text);
        is_written &= write_output(&outputs->each[format], &text, error);
        has_printed |= is_standard_output(paths[format]);
    }
    setlocale(LC_CTYPE, "");
    return (has_printed || print(&table, error)) && is_written;
}

void outputs_close(Outputs *outputs) {
    for (Output *output = outputs->each; output < outputs->each + FORMAT_COUNT; output++) {
        if (!output->file.path) continue;
        file_close(&output->file.descriptor);
        if (output->is_new && output->file.resolved_path) unlink(output->file.resolved_path);
    }
}
