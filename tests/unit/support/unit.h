/* What a Check program supplies to the shared `main`. */
#pragma once

#include <check.h>

/* Adds the program's tests with tcase_add_test. */
void unit_add_tests(TCase *tests);
