/* How a lambda passes a value from its interface's types to those of its body, and back: by widening, boxing, unboxing
 * or casting. The rules are those of LambdaMetafactory. */
#pragma once

#include "runtime/sites/site_class.h"

/* With `may_cast`, as for a result, a reference may turn out not to fit. Neither type is void. */
bool adaptation_exists(const Class *from, const Class *to, bool may_cast);
/* Returns the register of the adapted value: `value` itself, or `spare`, which has room for a `to`. */
uint32_t adaptation_emit(SiteClass *class, const Class *from, const Class *to, uint32_t value, uint32_t spare);
