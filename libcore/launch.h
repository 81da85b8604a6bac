/* A VM's life, as the programs see it. `roevm` calls these in order. A template calls launch_boot and then forks; each
 * child calls the rest. The process has one thread until launch_run. */
#pragma once

#include "base/error.h"
#include "base/java_options.h"
#include "base/reader.h"
#include "runtime/types.h"

typedef struct {
    const char *java_home;
    const char *cache_folder; /* for rebuilt boot files; NULL for the one that the environment names */
    const char *stored_list;  /* of classes to preload, from list_images_store; or NULL */
    /* The caller will fork apps from this VM, so whatever they would each do at their start is done now. */
    bool is_template;
    bool is_left_untouched; /* no Java runs, so the VM is fit only for making an app image */
} BootRequest;

/* Maps the boot image, rebuilding it first if need be, and fits it to this process's user and locale. Returns the main
 * thread. The VM keeps no descriptor open. */
MUST_CHECK Thread *launch_boot(const BootRequest *request, Error *error);

/* In a forked child, before it has a request: renews what must differ between apps. A rehearsal faults in what all
 * will use, which makes the launch quicker but is more work in all. */
void launch_prepare_child(Thread *self, bool rehearses);
/* The longest part of that rehearsal, once more. */
void launch_rehearse_repairs(Thread *self);

/* In such a child, whose request will come with these very files or with none: maps them now. Either may be -1. */
void launch_map_ahead(int odex, int app_image);

/* What only the VM can know of how an app fares. */
typedef enum {
    APP_STARTED,             /* roe has done its part, and none of the app's code has run */
    APP_THREW,               /* the main thread has ended with an exception */
    APP_EXHAUSTED_HEAP,      /* it is about to get an OutOfMemoryError, for an object or a direct buffer */
    APP_PASSED_THREAD_LIMIT, /* it is about to start one thread too many */
    APP_EVENT_COUNT,
} AppEvent;

typedef struct AppRequest AppRequest;

/* The descriptors below this are the standard streams and the zygote's channel. */
enum { PRELOADING_FIRST_DESCRIPTOR = 4 };

/* What makes a VM an app's own zygote. */
typedef struct {
    const char *class_list; /* a file; NULL for the class path's own lists, or else the main class */
    const char *warm_up;    /* CLASS.METHOD, or NULL */
    Texts code;             /* the files and folders of its code and of the JDK, with links resolved */
    /* Both return only in a child. The second gives the child its launch's directory, environment and descriptors. */
    void (*fork_children)(void);
    const AppRequest *(*await_launch)(void);
} Preloading;

struct AppRequest {
    const JavaOptions *options;
    const Preloading *preloading; /* NULL unless the process is to be the app's zygote */
    int odex_descriptor;          /* the class path's cache entry, or -1; launch_run closes it */
    Texts places;                 /* with no entry: those that it would be made of, each with its PlaceMark; or none */
    bool has_app_image;
    int app_image_descriptor; /* likewise */
    /* If set, the run is recorded. This is given its profile when a new app image would be worth making. */
    void (*take_profile)(Bytes profile, bool is_exiting);
    /* If set, any thread tells it now and then how much has been translated from the class path's folders. */
    void (*on_folder_loads)(uint32_t size_bytes);
    bool wants_full_profile;      /* of every method that is interpreted, and even if an image would gain little */
    const char *temporary_folder; /* java.io.tmpdir, or NULL for the default */
    /* If set, it is called once when the app has ended and its hooks have run, just before the process exits. */
    void (*on_exit)(int status);
    /* If set, it is called by any thread, which may hold the VM's locks. */
    void (*on_event)(AppEvent event);
    /* If set, these give descriptors for heap dumps, or -1: the next pipe that `roe heapdump` has sent, and the file of
     * -XX:+HeapDumpOnOutOfMemoryError, which the VM otherwise makes itself. The second leaves errno set. */
    int (*take_heap_dump_request)(void);
    int (*create_heap_dump_file)(void);
    uint64_t memory_limit_bytes; /* the heap is fitted into this; 0 for none */
    uint64_t thread_limit;       /* 0 for none */
};

/* Runs the app, and exits with its status. The process already has the app's directory, environment and standard
 * descriptors. */
NO_RETURN void launch_run(Thread *self, const AppRequest *request);

/* In place of launch_run, for a program that has made the VM through JNI. The request lasts as long as the process. */
MUST_CHECK bool launch_embed(Thread *self, const AppRequest *request, Error *error);
/* Waits for the other threads that are no daemons, runs the hooks, and stops the world for good. */
void launch_end_embedded(Thread *self);
