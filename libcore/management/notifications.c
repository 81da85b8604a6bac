/* Tells the beans' listeners of collections, and of pools that pass their thresholds. A pause can run no Java, so it
 * only notes what is to be told. A daemon thread, which the first threshold or listener starts, does the telling. */
#include "jni/references.h"
#include "libcore/management/collection_info.h"
#include "libcore/management/memory_beans.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <pthread.h>
#include <stdlib.h>

#define SENSOR "Lsun/management/Sensor;"

enum {
    /* Large objects and classes are made without a collection, so usage is also looked at this often. */
    LOOK_INTERVAL_NS = 50 * NS_PER_MS,
    /* Listeners that fall this far behind miss the oldest collections. */
    WAITING_REPORT_LIMIT = 4096,
};

/* A usage sensor counts the times that its pool rises to the threshold. A collection sensor counts the collections that
 * leave it there. Both are on until the pool is next seen below it. */
typedef enum { USAGE_SENSOR, COLLECTION_SENSOR, SENSOR_KIND_COUNT } SensorKind;

typedef struct {
    jobject object;         /* its sun.management.Sensor */
    size_t threshold_bytes; /* 0 for none */
    bool is_on;
    /* What the object has yet to be told: */
    int32_t trigger_count;
    Usage triggering_usage;
    bool must_clear;
} Sensor;

/* The lock is never held across a safepoint. */
static struct {
    pthread_mutex_t lock;
    bool is_started;
    uint32_t events; /* futex */
    Sensor sensors[POOL_COUNT][SENSOR_KIND_COUNT];
    jobject collectors[COLLECTION_KIND_COUNT]; /* the beans that have ever had a listener */
    bool has_listeners[COLLECTION_KIND_COUNT];
    CollectionReport *reports; /* a ring */
    size_t first_report, end_report;
} notifier = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Noticing. The lock is held, and these return whether there is news. */

static bool sense(size_t pool, SensorKind kind, Usage usage) {
    Sensor *sensor = &notifier.sensors[pool][kind];
    if (!sensor->threshold_bytes) return false;
    bool is_over = usage.used_bytes >= sensor->threshold_bytes;
    if (is_over == sensor->is_on && (!is_over || kind == USAGE_SENSOR)) return false;
    sensor->is_on = is_over;
    sensor->must_clear = !is_over;
    sensor->trigger_count += is_over;
    if (is_over) sensor->triggering_usage = usage;
    return true;
}

static bool queue_report(const CollectionReport *report) {
    if (!notifier.has_listeners[report->kind]) return false;
    if (notifier.end_report - notifier.first_report == WAITING_REPORT_LIMIT) notifier.first_report++;
    notifier.reports[notifier.end_report++ % WAITING_REPORT_LIMIT] = *report;
    return true;
}

static void observe_collection(const CollectionReport *report) {
    pthread_mutex_lock(&notifier.lock);
    bool has_news = queue_report(report);
    for (size_t pool = 0; pool < POOL_COUNT; pool++) {
        has_news |= sense(pool, USAGE_SENSOR, report->before[pool]);
        has_news |= sense(pool, USAGE_SENSOR, report->after[pool]);
        if (report->kind != COLLECTION_STICKY || pool == SPACE_NURSERY) {
            has_news |= sense(pool, COLLECTION_SENSOR, report->after[pool]);
        }
    }
    pthread_mutex_unlock(&notifier.lock);
    if (has_news) futex_announce(&notifier.events);
}

/* Telling. These may collect, and leave an exception pending. */

static void trigger_sensor(Thread *self, size_t pool, const Sensor *sensor) {
    Method *trigger = boot_method_named(self, SENSOR, "trigger", "(ILjava/lang/management/MemoryUsage;)V");
    const Object *usage = trigger ? pool_usage_new(self, pool, sensor->triggering_usage) : NULL;
    if (usage) invoke_method(self, trigger, jni_decode(sensor->object), sensor->trigger_count, usage);
}

static void clear_sensor(Thread *self, const Sensor *sensor) {
    Method *clear = boot_method_named(self, SENSOR, "clear", "()V");
    if (clear) invoke_method(self, clear, jni_decode(sensor->object));
}

static void send_report(Thread *self, jobject bean, const CollectionReport *report) {
    static const char *const causes[] = {
        [CAUSE_ALLOCATION] = "Allocation Failure",  [CAUSE_BACKGROUND] = "Background",
        [CAUSE_EXPLICIT] = "System.gc()",           [CAUSE_NATIVE_ALLOCATION] = "NativeAlloc",
        [CAUSE_METADATA] = "Metadata GC Threshold", [CAUSE_IDLE] = "HeapTrim",
    };
    HANDLE_SCOPE(self);
    Method *send =
        boot_method_named(self, "L" EXTENDED_COLLECTOR ";", "createGCNotification",
                          "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V");
    if (!send) return;
    const char *const texts[] = {collector_name(report->kind),
                                 report->kind == COLLECTION_STICKY ? "end of minor GC" : "end of major GC",
                                 causes[report->cause]};
    Handle strings[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        strings[i] = handle_new(self, string_from_utf8(self, texts[i]));
        if (!handle_get(strings[i])) return;
    }
    const Object *info = collection_info_new(self, handle_new(self, jni_decode(bean)), report);
    if (!info) return;
    int64_t age_ns = monotonic_now_ns() - (int64_t)report->end_nanoseconds;
    invoke_method(self, send, jni_decode(bean), (clock_read_ns(CLOCK_REALTIME) - age_ns) / NS_PER_MS,
                  handle_get(strings[0]), handle_get(strings[1]), handle_get(strings[2]), info);
}

/* The thread. What a listener throws, the class library has printed. What a full heap cannot hold goes untold. */

/* Returns whether the sensor needs looking at from time to time. */
static bool serve_sensor(Thread *self, size_t pool, SensorKind kind) {
    Usage usage = pool_usage(pool);
    pthread_mutex_lock(&notifier.lock);
    if (kind == USAGE_SENSOR) sense(pool, kind, usage);
    Sensor *shared = &notifier.sensors[pool][kind], sensor = *shared;
    shared->trigger_count = 0;
    shared->must_clear = false;
    pthread_mutex_unlock(&notifier.lock);
    if (sensor.trigger_count) trigger_sensor(self, pool, &sensor);
    exception_take(self);
    if (sensor.must_clear) clear_sensor(self, &sensor);
    exception_take(self);
    return kind == USAGE_SENSOR && sensor.threshold_bytes;
}

/* Returns whether there was one. */
static bool serve_report(Thread *self) {
    pthread_mutex_lock(&notifier.lock);
    CollectionReport report = {0};
    if (notifier.first_report < notifier.end_report) {
        report = notifier.reports[notifier.first_report++ % WAITING_REPORT_LIMIT];
    }
    /* Listeners that keep up then need only the ring's first page. */
    if (notifier.first_report == notifier.end_report) notifier.first_report = notifier.end_report = 0;
    jobject bean = notifier.collectors[report.kind];
    pthread_mutex_unlock(&notifier.lock);
    if (report.number) send_report(self, bean, &report);
    exception_take(self);
    return report.number;
}

static void *run(void *unused) {
    (void)unused;
    Error error;
    Thread *self = thread_attach(&error);
    if (!self || !thread_create_system_peer(self, "Notification Thread")) {
        report("cannot start the thread for the management beans' notifications");
        if (self) thread_detach(self);
        return NULL;
    }
    for (;;) {
        uint32_t seen = __atomic_load_n(&notifier.events, __ATOMIC_SEQ_CST);
        bool must_look = false;
        for (size_t pool = 0; pool < POOL_COUNT; pool++) {
            for (SensorKind kind = 0; kind < SENSOR_KIND_COUNT; kind++) must_look |= serve_sensor(self, pool, kind);
        }
        if (serve_report(self)) continue;
        thread_wait_on(self, &notifier.events, seen, must_look ? deadline_after(LOOK_INTERVAL_NS) : FOREVER);
    }
}

/* Takes the lock, unless it throws. */
static bool begin_change(Thread *self) {
    pthread_mutex_lock(&notifier.lock);
    if (!notifier.reports) notifier.reports = calloc(WAITING_REPORT_LIMIT, sizeof *notifier.reports);
    pthread_t thread = 0;
    if (!notifier.is_started) notifier.is_started = notifier.reports && pthread_create(&thread, NULL, run, NULL) == 0;
    if (notifier.is_started) return true;
    pthread_mutex_unlock(&notifier.lock);
    return throw_named(self, "Ljava/lang/OutOfMemoryError;", "unable to create the notification thread");
}

static Value end_change(void) {
    heap_observe_collections(observe_collection);
    pthread_mutex_unlock(&notifier.lock);
    futex_announce(&notifier.events);
    return NO_VALUE;
}

/* (Sensor sensor), once for each sensor */
static Value set_sensor(Thread *self, const uint32_t *arguments, SensorKind kind) {
    size_t pool = pool_of_bean(argument_object(arguments, 0));
    if (!begin_change(self)) return NO_VALUE;
    notifier.sensors[pool][kind].object = jni_global_new(argument_object(arguments, 1), REFERENCE_GLOBAL);
    return end_change();
}

/* (long former, long threshold). One for collections counts from the next. */
static Value set_threshold(Thread *self, const uint32_t *arguments, SensorKind kind) {
    size_t pool = pool_of_bean(argument_object(arguments, 0));
    Usage usage = pool_usage(pool);
    if (!begin_change(self)) return NO_VALUE;
    Sensor *sensor = &notifier.sensors[pool][kind];
    if (sensor->object) sensor->threshold_bytes = (size_t)argument_long(arguments, 3);
    if (kind == USAGE_SENSOR) sense(pool, kind, usage);
    return end_change();
}

NATIVE(set_usage_sensor) {
    return set_sensor(self, arguments, USAGE_SENSOR);
}

NATIVE(set_collection_sensor) {
    return set_sensor(self, arguments, COLLECTION_SENSOR);
}

NATIVE(set_usage_threshold) {
    return set_threshold(self, arguments, USAGE_SENSOR);
}

NATIVE(set_collection_threshold) {
    return set_threshold(self, arguments, COLLECTION_SENSOR);
}

/* (GarbageCollectorMXBean collector, boolean hasListeners) */
NATIVE(set_has_listeners) {
    const Object *bean = argument_object(arguments, 1);
    CollectionKind kind = collector_of_bean(bean);
    if (!begin_change(self)) return NO_VALUE;
    if (!notifier.collectors[kind]) notifier.collectors[kind] = jni_global_new(bean, REFERENCE_GLOBAL);
    notifier.has_listeners[kind] = argument_int(arguments, 2);
    return end_change();
}

NATIVE_METHODS(notification_natives) = {
    {POOL, "setPoolUsageSensor", NULL, set_usage_sensor},
    {POOL, "setPoolCollectionSensor", NULL, set_collection_sensor},
    {POOL, "setUsageThreshold0", NULL, set_usage_threshold},
    {POOL, "setCollectionThreshold0", NULL, set_collection_threshold},
    {EXTENDED_COLLECTOR, "setNotificationEnabled", NULL, set_has_listeners},
};
