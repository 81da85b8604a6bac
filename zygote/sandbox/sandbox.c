#include "zygote/sandbox/sandbox.h"

#include "zygote/sandbox/filter.h"
#include "zygote/sandbox/path_rules.h"

#include <signal.h>
#include <sys/capability.h>
#include <sys/prctl.h>

/* With no_new_privs an exec grants nothing, even to root, so the bounding set does not matter. */
static bool give_up_privileges(Error *error) {
    cap_t none = cap_init();
    bool is_cleared = cap_set_proc(none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
    cap_t held = cap_get_proc(); /* the kernel's word that they are gone */
    is_cleared = is_cleared && held && cap_compare(held, none) == 0 && prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1;
    cap_free(none);
    cap_free(held);
    return is_cleared || error_set(error, "cannot give up privileges for the sandbox");
}

bool sandbox_confine_template(const ZygoteSetup *setup, int *listener, Error *error) {
    int abi;
    return landlock_find_abi(setup->landlock_abi, &abi, error) && /* the filter makes up for what an old one lacks */
           give_up_privileges(error) &&                           /* lets an ordinary user install a filter */
           filter_install(abi, listener, error);                  /* last: it refuses the calls made above */
}

static OpenRules common_rules;

void sandbox_open_common_paths(const ZygoteSetup *setup) {
    path_rules_open_common(&common_rules, setup);
}

void sandbox_close_common_paths(void) {
    path_rules_close(&common_rules);
}

bool sandbox_prepare(Sandbox *sandbox, const ZygoteSetup *setup, Error *error) {
    int abi;
    sandbox->setup = setup;
    return landlock_find_abi(setup->landlock_abi, &abi, error) && ruleset_open(&sandbox->paths, abi, error) &&
           path_rules_add_common(&sandbox->paths, setup, &common_rules, error);
}

bool sandbox_add_temporary_folder(Sandbox *sandbox, const char *folder, Error *error) {
    sandbox->temporary_folder = folder;
    return path_rules_add_temporary(&sandbox->paths, folder, error);
}

bool sandbox_enter(const Sandbox *sandbox, const Grants *grants, Error *error) {
    return path_rules_add_grants(&sandbox->paths, sandbox->setup, grants, error) &&
           ruleset_enforce(&sandbox->paths, error);
}

bool sandbox_confine_job(const ZygoteSetup *setup, const Texts *readable, Error *error) {
    int abi;
    Ruleset paths;
    return landlock_find_abi(0, &abi, error) && give_up_privileges(error) && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
           ruleset_open(&paths, abi, error) &&
           (!readable->count || path_rules_add_job(&paths, setup, readable, error)) && ruleset_enforce(&paths, error) &&
           filter_install(abi, NULL, error);
}
