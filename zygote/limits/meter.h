/* Measures one app from outside, and says when it has passed a limit.
 *
 * A look reads its processor time, memory and threads. A survey counts its files, and follows a look that saw it run.
 * The next look is due when the app has run for one more interval, and by the clock too: soon while it is busy, and
 * ever later while it sleeps. An app that is not measured and ends within its first interval costs no system call. */
#pragma once

#include "launcher/limits.h"
#include "zygote/limits/alarm.h"
#include "zygote/limits/family.h"
#include "zygote/limits/survey.h"

/* What all meters share. */
typedef struct {
    EventLoop *loop;
    Alarms alarms;
    Census census;
    long processor_count;
} Meters;

typedef struct {
    Limits limits;
    const Limits *given; /* those of them that are no default caps */
    bool is_measured;    /* someone wants its figures, or gave it a limit */
    bool is_confined;
    SurveyPlan survey;
    void (*on_passed)(void *context); /* while it runs; the meter has concluded, and must not be closed from here */
    void *context;
} MeterPlan;

typedef enum { METER_IDLE, METER_PREPARING, METER_RUNNING, METER_CONCLUDED, METER_SETTLING } MeterState;

typedef struct {
    Limit passed; /* the first; LIMIT_COUNT for none */
    uint64_t cpu_us, wall_us, peak_memory_bytes, peak_disk_bytes;
    uint32_t peak_threads;
} Reading;

typedef struct {
    Reading reading;
    MeterState state;
    MeterPlan plan;

    Meters *all;
    void (*on_done)(void *context); /* ends preparing, and settling */
    Family family;
    Alarm alarm;
    Timer look_timer, survey_timer;
    int64_t start_us, busy_us; /* when it started, and was last seen to be busy */
    int64_t crowded_us;        /* since when it has had too many threads; 0 if it has not */
    uint64_t seen_cpu_us;      /* by the last look */
    uint64_t inherited_cpu_us, inherited_bytes;
    size_t peak_other_count;

    Survey *survey; /* under way */
    bool wants_survey, is_survey_final;
    int64_t survey_cost_us, survey_due_us;
    SurveyTotals baseline, surveyed;
} Meter;

void meters_start(Meters *meters, EventLoop *loop);

void meter_open(Meter *meter, Meters *all, const MeterPlan *plan);
/* Counts what the plan's roots hold before the app starts, and then calls `on_done`, perhaps at once. */
void meter_prepare(Meter *meter, void (*on_done)(void *context));
/* Just before the process gets its app. It may be called again for another, if the first was lost. */
void meter_start(Meter *meter, pid_t pid);
/* The app is about to start a program. */
void meter_note_fork(Meter *meter);
/* Records a limit that someone else saw passed, unless another was passed first. */
void meter_note_passed(Meter *meter, Limit limit);
/* The app is ending, and a survey would find nothing. */
void meter_note_bare(Meter *meter);
/* Takes the last look: just before the app is killed, or else before it is reaped. Further calls do nothing. */
void meter_conclude(Meter *meter);
/* The app's process is gone. Waits for the end of its programs, counts what they all left, and then calls `on_done`,
 * perhaps at once. */
void meter_settle(Meter *meter, void (*on_done)(void *context));
/* Stops all work, and keeps the reading. It may be called again. */
void meter_close(Meter *meter);
