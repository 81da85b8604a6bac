#include "libcore/android/android_classes.h"

#include "base/memory.h"
#include "base/texts.h"
#include "runtime/class_loading.h"

#include <fnmatch.h>
#include <unistd.h>

bool android_classes_include(const ClassPathTable *table, const char *descriptor) {
    OdexClass found;
    return table && class_path_has_dex(table) && odex_find_class(&VM->boot_odex, descriptor, &found) &&
           text_equals(odex_origin(&VM->boot_odex, found.dex_number), ODEX_ANDROID_ORIGIN);
}

Class *android_classes_find(Thread *self, const ClassPathTable *table, const char *descriptor) {
    if (!table || !class_path_has_dex(table)) return NULL;
    return class_load_from_boot_odex(self, VM->app_loader, ODEX_ANDROID_ORIGIN, descriptor);
}

bool android_classes_may_be_hidden_by(const char *folder) {
    static const char *const packages[] = {"android", "com/android", "dalvik", "org/json", "org/kxml2", "org/xmlpull"};
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        AUTO_FREE char *path = memory_format("%s/%s", folder, packages[i]);
        if (access(path, F_OK) == 0) return true;
    }
    return false;
}

const char *android_classes_explain_absence(const char *descriptor) {
    static const char user_interface[] = "it is part of Android's UI, which roe does not have";
    static const char binder[] = "it needs Android's Binder and system services, which roe does not have";
    static const char other[] = "roe has only the Android classes that command-line programs use, with no UI or Binder";
    /* The first match wins. The support libraries are the app's to bring. */
    static const struct {
        const char *pattern, *reason;
    } reasons[] = {
        {"Landroid/@(support|arch)/*", NULL},
        {"Landroid/@(view|widget|graphics|animation|transition|webkit|opengl|preference|appwidget)/*", user_interface},
        {"Landroid/app/*@(Activity|Dialog|Fragment)*", user_interface},
        {"Landroid/@(app|content|hardware|location|media|provider|service|telephony|accounts|bluetooth)/*", binder},
        {"Landroid/os/@(*Binder|IInterface|Parcel|ServiceManager|Messenger|RemoteException)*", binder},
        {"L@(android|dalvik|com/android/internal)/*", other},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (fnmatch(reasons[i].pattern, descriptor + strspn(descriptor, "["), FNM_EXTMATCH) == 0)
            return reasons[i].reason;
    }
    return NULL;
}
