#include "launcher/trace/launch_history.h"

#include "base/hash_table.h"
#include "base/trace_log.h"

#include <unistd.h>

enum { MAXIMUM_THREAD_NUMBER = 1 << 30 };

static const char *const phase_names[PHASE_END] = {
    [PHASE_CLIENT] = "client", [PHASE_START] = "start", [PHASE_BOOT] = "boot",         [PHASE_REQUEST] = "request",
    [PHASE_CACHE] = "cache",   [PHASE_POOL] = "pool",   [PHASE_FORK] = "fork",         [PHASE_SANDBOX] = "sandbox",
    [PHASE_SETUP] = "setup",   [PHASE_MAIN] = "main",   [PHASE_SHUTDOWN] = "shutdown", [PHASE_EXIT] = "exit",
};

typedef struct {
    const Timeline *launcher;
    Timeline supervisor;
    TraceHeader app;
    bool is_cold;
    int64_t start_ns, end_ns;
} Sources;

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return MAX(least, MIN(value, most));
}

static int64_t time_in_launch(const Sources *sources, int64_t time_ns) {
    return (clamp(time_ns, sources->start_ns, sources->end_ns) - sources->start_ns) / HISTORY_TICK_NS * HISTORY_TICK_NS;
}

/* Phases */

static const Timeline *owner_of(const Sources *sources, Phase phase) {
    if (sources->is_cold || phase >= PHASE_SANDBOX) return &sources->app.timeline;
    return phase == PHASE_CLIENT ? sources->launcher : &sources->supervisor;
}

static int64_t checked_count(int64_t count) {
    return count >= 0 && count <= INT32_MAX ? count : -1;
}

static int64_t count_faults(const Sources *sources, Phase phase) {
    const PhaseMark *marks = owner_of(sources, phase)->marks, *next = &marks[phase + 1];
    while (next < marks + PHASE_END && !next->time_ns) next++;
    if (!marks[phase].time_ns || !next->time_ns) return -1;
    /* A child that was not waiting has done all of its preparing meanwhile. */
    int64_t childs = phase == PHASE_FORK ? sources->app.timeline.marks[PHASE_SANDBOX].fault_count : 0;
    return checked_count(next->fault_count - marks[phase].fault_count + childs);
}

static void read_phases(const Sources *sources, LaunchHistory *history, Arena *arena) {
    for (Phase phase = 0; phase < PHASE_END; phase++) {
        /* The request is under way before the supervisor knows. */
        const Timeline *timeline = phase == PHASE_REQUEST ? sources->launcher : owner_of(sources, phase);
        if (!timeline->marks[phase].time_ns) continue;
        int64_t start_ns = 0;
        if (history->phases.count) {
            HistoryPhase *last = &history->phases.items[history->phases.count - 1];
            start_ns = last->end_ns = MAX(time_in_launch(sources, timeline->marks[phase].time_ns), last->start_ns);
        }
        VECTOR_PUSH_IN(arena, &history->phases,
                       (HistoryPhase){phase_names[phase], start_ns, history->length_ns, count_faults(sources, phase)});
    }
}

/* Events */

static bool is_about_a_class(TraceKind kind) {
    return kind == TRACE_CLASS_LOAD || kind == TRACE_CLASS_INITIALIZATION;
}

static void add_event(const Sources *sources, const TraceRecord *record, const char *name, LaunchHistory *history,
                      Arena *arena) {
    HistoryEvent event = {.kind = record->kind,
                          .flags = record->flags,
                          .thread = record->thread,
                          .is_unfinished = !record->end_ns,
                          .start_ns = time_in_launch(sources, record->start_ns),
                          .name = name,
                          .order = history->events.count};
    event.end_ns = MAX(record->end_ns ? time_in_launch(sources, record->end_ns) : history->length_ns, event.start_ns);
    event.detail =
        clamp(record->detail, 0, is_about_a_class(event.kind) ? TRACE_OTHER_LOADER : event.end_ns - event.start_ns);
    if (event.kind == TRACE_THREAD) {
        VECTOR_PUSH_IN(arena, &history->threads, event);
    } else {
        VECTOR_PUSH_IN(arena, &history->events, event);
    }
}

/* A thread that was killed may have claimed its room and written nothing, or not everything. */
static void read_events(const Sources *sources, Bytes records, LaunchHistory *history, Arena *arena) {
    for (Reader reader = reader_over(records); reader_remaining(&reader) >= sizeof(TraceRecord);) {
        TraceRecord record;
        memcpy(&record, records.bytes + reader.position, sizeof record);
        size_t size_bytes = align_up(record.name_bytes ? sizeof record + record.name_bytes : 1, TRACE_ALIGNMENT);
        const char *name = (const char *)reader_take(&reader, size_bytes);
        if (!name) return;
        name += sizeof record;
        if (record.name_bytes && !name[record.name_bytes - 1] && record.kind != TRACE_UNWRITTEN &&
            record.kind < TRACE_KIND_COUNT && record.thread <= MAXIMUM_THREAD_NUMBER) {
            add_event(sources, &record, name, history, arena);
        }
    }
}

static int compare_events(const void *left_event, const void *right_event) {
    const HistoryEvent *left = left_event, *right = right_event;
    if (left->thread != right->thread) return left->thread < right->thread ? -1 : 1;
    if (left->start_ns != right->start_ns) return left->start_ns < right->start_ns ? -1 : 1;
    if (left->end_ns != right->end_ns) return left->end_ns > right->end_ns ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

/* Cuts short any event that outlasts the one in which it began. */
static void nest_events(LaunchHistory *history, Arena *arena) {
    if (history->events.count)
        qsort(history->events.items, history->events.count, sizeof(HistoryEvent), compare_events);
    VECTOR(HistoryEvent *) open = {0};
    VECTOR_FOR_EACH (event, &history->events) {
        HistoryEvent *outer = NULL;
        for (; open.count && !outer; open.count -= !outer) {
            HistoryEvent *last = open.items[open.count - 1];
            if (last->thread == event->thread && last->end_ns > event->start_ns) outer = last;
        }
        if (outer) event->end_ns = MIN(event->end_ns, outer->end_ns);
        event->own_ns = event->end_ns - event->start_ns;
        if (outer) outer->own_ns -= event->own_ns;
        VECTOR_PUSH_IN(arena, &open, event);
    }
}

static bool is_same_class(const void *entry, const void *key) {
    const HistoryEvent *left = entry, *right = key;
    return left->detail == right->detail && text_equals(left->name, right->name);
}

/* A class that this launch did not load was in an image. */
static void find_classes_from_images(LaunchHistory *history, Arena *arena) {
    HashTable loaded = {0};
    VECTOR_FOR_EACH (event, &history->events) {
        if (event->kind != TRACE_CLASS_LOAD || event->flags & TRACE_FROM_IMAGE) continue;
        uint32_t hash = hash_text(event->name);
        if (!hash_table_find(&loaded, hash, is_same_class, event)) hash_table_add(&loaded, arena, hash, event);
    }
    VECTOR_FOR_EACH (event, &history->events) {
        if (event->kind != TRACE_CLASS_INITIALIZATION) continue;
        if (!hash_table_find(&loaded, hash_text(event->name), is_same_class, event)) event->flags |= TRACE_FROM_IMAGE;
    }
}

/* A copy, since the app's process may not be gone yet. What the log lacks stays zero. */
static Bytes copy_from_log(int log, void *copy, size_t size_bytes, size_t offset) {
    ssize_t got = pread(log, copy, size_bytes, (off_t)offset);
    return (Bytes){copy, (size_t)MAX(got, 0)};
}

LaunchHistory launch_history_read(const TraceNote *note, int log, Arena *arena) {
    Sources sources = {.launcher = &note->timeline, .is_cold = note->is_cold};
    copy_from_log(log, &sources.supervisor, sizeof sources.supervisor, 0);
    copy_from_log(log, &sources.app, sizeof sources.app, TRACE_APP_OFFSET);
    int64_t now_ns = trace_now_ns();
    int64_t end_ns = note->timeline.marks[PHASE_END].time_ns ?: sources.supervisor.marks[PHASE_END].time_ns ?: now_ns;
    sources.start_ns = note->timeline.marks[PHASE_CLIENT].time_ns ?: now_ns;
    sources.end_ns = clamp(end_ns, sources.start_ns, now_ns);

    LaunchHistory history = {.length_ns = time_in_launch(&sources, sources.end_ns),
                             .dropped_count = MIN(sources.app.dropped_count, INT32_MAX),
                             .has_ended = note->kind == TRACE_NOTE_ENDED,
                             .verdict = note->verdict,
                             .exit_code = note->exit_code};
    read_phases(&sources, &history, arena);
    size_t size_bytes = MIN(sources.app.claimed_bytes, TRACE_LOG_BYTES);
    Bytes records =
        copy_from_log(log, ARENA_ARRAY(arena, uint8_t, size_bytes), size_bytes, TRACE_APP_OFFSET + sizeof sources.app);
    read_events(&sources, records, &history, arena);
    nest_events(&history, arena);
    find_classes_from_images(&history, arena);
    return history;
}
