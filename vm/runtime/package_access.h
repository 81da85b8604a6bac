/* A security manager's checkPackageAccess. The app's loader makes that check before it gives out a class, but the VM
 * finds the JDK's classes without the loader. Those outside java.*, such as sun.misc.Unsafe, are *guarded*: for them
 * the VM asks the loader after all. As on HotSpot, a jar or folder that has once been given a class is not asked again.
 */
#pragma once

#include "runtime/types.h"

bool package_access_guards(const Class *class);
/* Whether resolving the class would now involve a security manager. Never collects. */
bool package_access_needs_check(const Loader *loader, const Class *class);
/* `referrer` may be NULL. May collect. */
MUST_CHECK bool package_access_check(Thread *self, const Loader *loader, const Class *referrer, const Class *class);
/* Records that the unit's jar or folder has been given the class. The caller holds the runtime lock. */
void package_access_admit(const DexUnit *unit, const Class *class);
