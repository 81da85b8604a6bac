/* Puts files and folders into a CodeCopy's folder, without following a link out of them. Sources are absolute paths
 * with no links, and `relative` is a path in the copy. A failure sets the copy's error. */
#pragma once

#include "installer/code_copy.h"

#include <sys/stat.h>

typedef struct {
    Texts folders, files; /* relative to the top, each starting with a slash */
} Tree;

/* The absolute path. */
const char *file_copy_place(const CodeCopy *copy, const char *relative);
MUST_CHECK bool file_copy_make_parents(const CodeCopy *copy, const char *relative);
/* Fails if the copy takes only public files, and this is none. */
MUST_CHECK bool file_copy_check_public(const CodeCopy *copy, const char *path, const struct stat *status);
MUST_CHECK bool file_copy(CodeCopy *copy, const char *source, const char *relative);
MUST_CHECK bool file_copy_list_tree(CodeCopy *copy, const char *top, bool is_shallow, Tree *tree);
/* Lists it too. */
MUST_CHECK bool file_copy_tree(CodeCopy *copy, const char *top, const char *relative, Tree *tree);
/* Makes a jar of the tree's class files, if it has any, and appends that to the class path. */
MUST_CHECK bool file_copy_pack_classes(CodeCopy *copy, const char *top, const Tree *tree, Texts *class_path);
