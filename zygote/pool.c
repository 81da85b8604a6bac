#include "zygote/pool.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/program.h"
#include "zygote/request.h"
#include "zygote/sandbox/referee.h"
#include "zygote/template_contract.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEPT_TEMPLATES = 8,
    MAXIMUM_FORKING = 8,
    /* Forking competes with a launch for the processors, so it waits until the last caller has had time to exit... */
    REFILL_AFTER_END_MS = 1,
    /* ...or until an app has proved not to be a short one. */
    REFILL_AFTER_START_MS = 5,
    /* Deaths of the template or its children, with no child ready between them, after which a launch gives up. */
    MAXIMUM_LOSSES = 2 * MAXIMUM_FORKING,
};

typedef enum { TEMPLATE_ABSENT, TEMPLATE_BOOTING, TEMPLATE_READY } TemplateState;

typedef struct {
    Pool *pool;
    bool is_confined;
    Texts locale; /* NAME=VALUE, followed by NULL */
    Arena arena;
    unsigned long last_use;

    TemplateState state;
    DescriptorWatch channel;
    ProcessWatch process;
    Error failure;              /* the cause that it gave before it died, if any */
    int remarks;                /* its standard error while it boots, or -1 */
    char remark[sizeof(Error)]; /* the first line of that, until a caller has been told */

    VECTOR(Child *) children; /* forking or waiting, oldest first */
    ClaimQueue claims;
    unsigned loss_count;
} Template;

struct Pool {
    Children *children;
    const ZygoteSetup *setup;
    VECTOR(Template *) templates;
    unsigned long use_count;
    Timer refill;
};

static void supply(Template *template, size_t spare_count, bool is_hurried);

static void fail_claims(Template *template, const char *failure) {
    template->loss_count = 0;
    claim_queue_fail_all(&template->claims, failure);
}

static void forget_child(Template *template, const Child *child) {
    size_t kept = 0;
    VECTOR_FOR_EACH (other, &template->children) {
        if (*other != child) template->children.items[kept++] = *other;
    }
    template->children.count = kept;
}

static Child *find_waiting_child(const Template *template) {
    VECTOR_FOR_EACH (child, &template->children) {
        if ((*child)->state == CHILD_WAITING) return *child;
    }
    return NULL;
}

/* Whether the disk was too full for the child's temporary folder, and no longer is. */
static bool could_be_bettered(const Child *child) {
    return child->temporary_path && child->temporary_folder < 0 && mkdir(child->temporary_path, S_IRWXU) == 0 &&
           rmdir(child->temporary_path) == 0;
}

/* With fewer than this, more are forked at once. */
static size_t waiting_minimum(const Pool *pool) {
    return (size_t)pool->setup->pool_size * 3 / 4;
}

static void serve_claims(Template *template) {
    bool has_served = false;
    for (Child *child; template->claims.count && (child = find_waiting_child(template));) {
        has_served = true;
        forget_child(template, child);
        if (could_be_bettered(child)) {
            child_abandon(child);
            continue;
        }
        claim_queue_answer_first(&template->claims, child, *template->remark ? template->remark : NULL);
        *template->remark = 0;
        event_loop_start_timer(template->pool->children->loop, &template->pool->refill, REFILL_AFTER_START_MS);
    }
    /* Launches are coming too fast for the timer, which each of them puts off. */
    if (template->claims.count || (has_served && template->children.count < waiting_minimum(template->pool))) {
        supply(template, waiting_minimum(template->pool), true);
    }
}

static void on_child_ready(void *context, Child *child) {
    (void)child;
    Template *template = context;
    template->loss_count = 0;
    serve_claims(template);
}

static void on_child_lost(void *context, Child *child, const char *cause) {
    Template *template = context;
    forget_child(template, child);
    if (cause || ++template->loss_count > MAXIMUM_LOSSES) {
        fail_claims(template, cause ? cause : "the zygote's children die before they are ready");
    }
    serve_claims(template);
}

static const ChildEvents child_events = {.on_ready = on_child_ready, .on_lost = on_child_lost};

static void collect_remark(Template *template) {
    if (template->remarks < 0) return;
    char text[sizeof template->remark] = "";
    if (pread(template->remarks, text, sizeof text - 1, 0) > 0) text[strcspn(text, "\n")] = 0;
    snprintf(template->remark, sizeof template->remark, "%s", report_text(text));
    close(template->remarks);
    template->remarks = -1;
}

static void on_template_message(void *context) {
    static MessageSpace space;
    Template *template = context;
    Message message;
    EventLoop *loop = template->pool->children->loop;
    if (!channel_receive(template->channel.descriptor, &space, &message)) {
        event_loop_close(loop, &template->channel);
    } else if (message.kind == MESSAGE_FAILED) {
        error_set(&template->failure, "%.*s", (int)message.payload.size, message.payload.bytes);
    } else {
        template->state = TEMPLATE_READY;
        collect_remark(template);
        if (message.descriptor_count)
            referee_start(template->pool->children, template->pool->setup, message.descriptors[0],
                          template->process.pid);
        serve_claims(template);
    }
}

static void on_template_end(void *context, int status) {
    Template *template = context;
    bool has_booted = template->state == TEMPLATE_READY;
    if (!has_booted && template->channel.is_active) on_template_message(template);
    event_loop_close(template->pool->children->loop, &template->channel);
    template->state = TEMPLATE_ABSENT;
    collect_remark(template);
    if (!template->failure.message[0]) {
        error_set(&template->failure, "the zygote's VM ended with status %d%s%s", status, *template->remark ? ": " : "",
                  template->remark);
    }
    if (!has_booted || ++template->loss_count > MAXIMUM_LOSSES) fail_claims(template, template->failure.message);
    serve_claims(template);
}

static bool start_template(Template *template, Error *error) {
    const ZygoteSetup *setup = template->pool->setup;
    int ends[2];
    if (!channel_new(ends, error)) return false;
    SCOPED_ARENA(arena);
    const char *arguments[TEMPLATE_ARGUMENT_COUNT + 1] = {
        [TEMPLATE_PROGRAM] = arena_format(&arena, "%s/roe-template", setup->private_folder),
        [TEMPLATE_MODE] = template->is_confined ? TEMPLATE_CONFINED : "unconfined",
        [TEMPLATE_JDK] = setup->jdk,
        [TEMPLATE_CACHE_FOLDER] = setup->folders.cache,
        [TEMPLATE_RUNTIME_FOLDER] = setup->folders.runtime,
        [TEMPLATE_DATA_FOLDER] = setup->folders.data,
        [TEMPLATE_LANDLOCK_ABI] = arena_format(&arena, "%d", setup->landlock_abi),
        [TEMPLATE_STORED_LIST] = setup->stored_list ?: "",
    };
    template->remarks = memfd_create("roe-remarks", MFD_CLOEXEC);
    int descriptors[] = {-1, -1, template->remarks, [TEMPLATE_CHANNEL] = ends[1]};
    pid_t pid = program_start(&(Program){arguments, template->locale.items, descriptors, COUNT_OF(descriptors)}, error);
    close(ends[1]);
    EventLoop *loop = template->pool->children->loop;
    if (pid < 0 || !event_loop_watch_process(loop, &template->process, pid)) {
        close(ends[0]);
        collect_remark(template);
        return false;
    }
    event_loop_watch(loop, &template->channel, ends[0]);
    template->state = TEMPLATE_BOOTING;
    template->failure.message[0] = 0;
    return true;
}

/* Sets about having a child for each claim, and some to spare. */
static void supply(Template *template, size_t spare_count, bool is_hurried) {
    Error error;
    if (template->state == TEMPLATE_ABSENT && !start_template(template, &error)) fail_claims(template, error.message);
    if (template->state != TEMPLATE_READY || !template->channel.is_active) return;
    while (template->children.count < MIN(template->claims.count + spare_count, MAX(spare_count, MAXIMUM_FORKING))) {
        Child *child = child_order(template->pool->children, template->channel.descriptor, template->is_confined,
                                   is_hurried, &child_events, template, &error);
        if (!child) {
            if (!template->children.count) fail_claims(template, error.message);
            return;
        }
        VECTOR_PUSH(&template->children, child);
    }
}

static void refill(void *context) {
    Pool *pool = context;
    VECTOR_FOR_EACH (template, &pool->templates) {
        if ((*template)->state == TEMPLATE_READY) supply(*template, (size_t)pool->setup->pool_size, false);
    }
}

void pool_refill_soon(Pool *pool) {
    event_loop_start_timer(pool->children->loop, &pool->refill, REFILL_AFTER_END_MS);
}

Pool *pool_new(Children *children, const ZygoteSetup *setup) {
    Pool *pool = memory_allocate(1, sizeof *pool);
    *pool = (Pool){.children = children, .setup = setup, .refill = {.on_time = refill, .context = pool}};
    return pool;
}

static bool has_configuration(const Template *template, bool is_confined, const Texts *environment) {
    return template->is_confined == is_confined && request_has_locale(environment, &template->locale);
}

static Template *template_new(Pool *pool, bool is_confined, const Texts *environment) {
    Template *template = memory_allocate(1, sizeof *template);
    *template = (Template){.pool = pool,
                           .is_confined = is_confined,
                           .remarks = -1,
                           .channel = {.on_readable = on_template_message, .context = template},
                           .process = {.on_end = on_template_end, .context = template}};
    claim_queue_open(&template->claims);
    template->locale = request_copy_locale(environment, &template->arena);
    return template;
}

/* Its running apps go on. */
static void template_free(Template *template) {
    EventLoop *loop = template->pool->children->loop;
    if (template->process.is_active) kill(template->process.pid, SIGKILL);
    event_loop_forget_process(loop, &template->process);
    event_loop_close(loop, &template->channel);
    VECTOR_FOR_EACH (child, &template->children) child_abandon(*child);
    file_close(&template->remarks);
    VECTOR_FREE(&template->children);
    arena_free(&template->arena);
    free(template);
}

static bool drop_least_used_template(Pool *pool) {
    Template **oldest = NULL;
    VECTOR_FOR_EACH (template, &pool->templates) {
        if (!(*template)->claims.count && (!oldest || (*template)->last_use < (*oldest)->last_use)) oldest = template;
    }
    if (!oldest) return false;
    template_free(*oldest);
    *oldest = pool->templates.items[--pool->templates.count];
    return true;
}

static Template *template_for(Pool *pool, bool is_confined, const Texts *environment) {
    VECTOR_FOR_EACH (known, &pool->templates) {
        if (has_configuration(*known, is_confined, environment)) return *known;
    }
    while (pool->templates.count >= KEPT_TEMPLATES && drop_least_used_template(pool)) continue;
    Template *template = template_new(pool, is_confined, environment);
    VECTOR_PUSH(&pool->templates, template);
    return template;
}

void pool_expect(Pool *pool, bool is_confined, const Texts *environment) {
    Template *template = template_for(pool, is_confined, environment);
    template->last_use = ++pool->use_count;
    if (template->state == TEMPLATE_ABSENT) supply(template, 0, false);
}

void pool_claim(Pool *pool, bool is_confined, const Texts *environment, Claim *claim) {
    Template *template = template_for(pool, is_confined, environment);
    claim_queue_add(&template->claims, claim);
    serve_claims(template);
}

void pool_describe(const Pool *pool, Buffer *text) {
    VECTOR_FOR_EACH (each, &pool->templates) {
        const Template *template = *each;
        if (template->state == TEMPLATE_ABSENT) continue;
        buffer_format(text, "\ntemplate: pid %d, %zu waiting, %s", template->process.pid, template->children.count,
                      template->is_confined ? "confined" : "unconfined");
        VECTOR_FOR_EACH (variable, &template->locale) buffer_format(text, ", %s", *variable);
    }
}

void pool_close(Pool *pool) {
    event_loop_stop_timer(pool->children->loop, &pool->refill);
    while (drop_least_used_template(pool)) continue;
}
