#include "tools/dex/archive.h"

#include <minizip/zip.h>
#include <strings.h>

/* On DEX, zlib's default level takes twice as long for 3% fewer bytes. */
enum { COMPRESSION_LEVEL = 4, UTF8_NAME_FLAG = 1 << 11 };

typedef struct {
    Buffer *bytes;
    size_t position;
} Sink;

static voidpf sink_open(voidpf sink, const void *name, int mode) {
    (void)name, (void)mode;
    return sink;
}

static uLong sink_write(voidpf opaque, voidpf stream, const void *bytes, uLong size_bytes) {
    (void)stream;
    Sink *sink = opaque;
    size_t end = sink->position + size_bytes;
    if (end > sink->bytes->count) buffer_extend(sink->bytes, end - sink->bytes->count);
    if (size_bytes) memcpy(sink->bytes->items + sink->position, bytes, size_bytes);
    sink->position = end;
    return size_bytes;
}

static ZPOS64_T sink_tell(voidpf sink, voidpf stream) {
    (void)stream;
    return ((const Sink *)sink)->position;
}

static long sink_seek(voidpf opaque, voidpf stream, ZPOS64_T offset, int origin) {
    (void)stream;
    Sink *sink = opaque;
    if (origin != ZLIB_FILEFUNC_SEEK_SET)
        offset += origin == ZLIB_FILEFUNC_SEEK_END ? sink->bytes->count : sink->position;
    sink->position = offset;
    return 0;
}

static int sink_is_fine(voidpf sink, voidpf stream) {
    (void)sink, (void)stream;
    return 0;
}

static bool add_entry(zipFile zip, const char *name, Bytes contents, Error *error) {
    /* A month past the start of ZIP's time, which every time zone can then show. */
    zip_fileinfo information = {.tmz_date = {.tm_year = 1980, .tm_mon = 1, .tm_mday = 1}};
    /* Nested-jar launchers and Android read these in place. */
    bool is_stored = !contents.size || text_ends_with(name, ".jar") || text_equals(name, "resources.arsc");
    bool is_added = zipOpenNewFileInZip4(zip, name, &information, NULL, 0, NULL, 0, NULL, is_stored ? 0 : Z_DEFLATED,
                                         is_stored ? 0 : COMPRESSION_LEVEL, false, -MAX_WBITS, DEF_MEM_LEVEL,
                                         Z_DEFAULT_STRATEGY, NULL, 0, 0, UTF8_NAME_FLAG) == ZIP_OK &&
                    (!contents.size || zipWriteInFileInZip(zip, contents.bytes, (unsigned)contents.size) == ZIP_OK) &&
                    zipCloseFileInZip(zip) == ZIP_OK;
    return is_added || error_set(error, "cannot add %s to the archive", name);
}

/* JarInputStream finds a manifest only at the start. */
static bool leads(const InputResource *resource) {
    return text_equals(resource->name, "META-INF/") || strcasecmp(resource->name, "META-INF/MANIFEST.MF") == 0;
}

static bool add_resources(zipFile zip, const Inputs *inputs, bool are_leading, Error *error) {
    SCOPED_BUFFER(contents);
    SCOPED_BUFFER(more);
    size_t total_bytes = 0;
    const InputResource *end = inputs->resources.items + inputs->resources.count;
    for (const InputResource *first = inputs->resources.items, *next; first < end; first = next) {
        for (next = first + 1; next < end && text_equals(next->name, first->name);) next++;
        if (leads(first) != are_leading) continue;
        if (!inputs_read_resource(first, &contents, error)) return false;
        bool is_joined = text_after(first->name, "META-INF/services/") && !text_ends_with(first->name, "/");
        for (const InputResource *other = first + 1; is_joined && other < next; other++) {
            if (!inputs_read_resource(other, &more, error)) return false;
            if (contents.count && contents.items[contents.count - 1] != '\n') buffer_append_u8(&contents, '\n');
            buffer_append(&contents, more.items, more.count);
            if (contents.count > INPUTS_LIMIT_BYTES) break;
        }
        total_bytes += contents.count;
        if (total_bytes > INPUTS_LIMIT_BYTES) return error_set(error, "%s: more than 1 GiB of resources", first->path);
        if (!add_entry(zip, first->name, buffer_bytes(&contents), error)) return false;
    }
    return true;
}

static bool add_dex_files(zipFile zip, const DexBuffers *files, Error *error) {
    SCOPED_ARENA(arena);
    for (size_t i = 0; i < files->count; i++) {
        if (!add_entry(zip, multidex_entry_name(i, &arena), buffer_bytes(&files->items[i]), error)) return false;
    }
    return true;
}

bool archive_build(const Inputs *inputs, const DexBuffers *dex_files, Buffer *archive, Error *error) {
    Sink sink = {.bytes = archive};
    zlib_filefunc64_def functions = {
        .zopen64_file = sink_open,
        .zwrite_file = sink_write,
        .ztell64_file = sink_tell,
        .zseek64_file = sink_seek,
        .zclose_file = sink_is_fine,
        .zerror_file = sink_is_fine,
        .opaque = &sink,
    };
    zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    if (!zip) return error_set(error, "cannot start an archive");
    bool is_filled = add_resources(zip, inputs, true, error) && add_dex_files(zip, dex_files, error) &&
                     add_resources(zip, inputs, false, error);
    bool is_closed = zipClose(zip, NULL) == ZIP_OK;
    return is_filled && (is_closed || error_set(error, "cannot finish the archive"));
}
