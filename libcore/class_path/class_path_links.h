/* As under java, the links in the class path are followed once, so an app keeps its classes when one is turned to
 * another release. The class library and the VM both go by that one answer. */
#pragma once

#include "base/texts.h"

/* Begins anew with the elements of a java.class.path. Returns their real paths, a folder's with a closing slash; or
 * none unless each exists and is plain ASCII. */
Texts class_path_links_follow(const char *text, Arena *arena);
/* The real path of an element, for as long as the process lasts, or NULL if nothing is there. Ask in their order. */
const char *class_path_links_find(const char *path);
