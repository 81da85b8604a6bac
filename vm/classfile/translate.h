/* Turns class files (versions 45 to 61) into DEX. A class translates alone: no other class is consulted. Any thread may
 * translate, and any bytes are safe to pass.
 *
 * A damaged class file is ERROR_FORMAT and one that is too new ERROR_VERSION, in HotSpot's words. Ill-formed bytecode
 * is no error here, since Java reports it when the class is linked: the method gets a body that the verifier rejects
 * with the translator's message. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Zeroed options are the defaults. */
typedef struct {
    const char *expected_name; /* such as "java/lang/String", for messages only; may be NULL */
    bool enable_preview;       /* accepts version 61.65535 */
    bool refuse_bad_code; /* makes ill-formed bytecode an ERROR_VERIFY at once, for code that nothing will verify */
    bool omits_checksum;  /* for translate_class, when the DEX will never be checked */
    bool drops_lines;
    bool keeps_locals;       /* their names and types */
    bool uses_jumbo_strings; /* so that one DEX file can hold more than 65,535 strings */
    bool favours_size;       /* fewer instructions in the file, at the cost of a few more executed */
} TranslateOptions;

/* Finds the name that a class file gives itself, such as "java/lang/String": a view into `class_file`, in modified
 * UTF-8, with no terminator. Checks only what it must read to get there. */
MUST_CHECK bool translate_peek_name(Bytes class_file, Bytes *name, Error *error);

/* Fills the empty buffer `dex` with a DEX file that holds just this class. */
MUST_CHECK bool translate_class(Bytes class_file, const TranslateOptions *options, Buffer *dex, Error *error);

/* Gathers classes into DEX files with shared pools, starting another file when one is full. Not thread-safe. */
typedef struct Multidex Multidex;
typedef VECTOR(Buffer) DexBuffers;

MUST_CHECK Multidex *multidex_new(void);
/* For files that leave roe: see dex_writer_new_for_export. */
MUST_CHECK Multidex *multidex_new_for_export(void);
/* Keeps nothing of `class_file`. A failure leaves the set as it was. A class whose name is already there is refused. */
MUST_CHECK bool multidex_add_class(Multidex *multidex, Bytes class_file, const TranslateOptions *options, Error *error);
/* Appends the DEX files, none if there is no class, to `files`. Only multidex_free may follow. */
void multidex_finish(Multidex *multidex, DexBuffers *files);
void multidex_free(Multidex *multidex);

/* Frees the files and the vector. */
void dex_buffers_free(DexBuffers *files);
