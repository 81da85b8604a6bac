#include "zygote/limits/meter.h"

#include <unistd.h>

enum {
    US_PER_MS = 1000,
    /* Between looks at a busy app. Only the default caps, which are large, bound one that is not measured. */
    MEASURED_INTERVAL_US = 4 * US_PER_MS,
    CAPPED_INTERVAL_US = 40 * US_PER_MS,
    SHORTEST_INTERVAL_US = 2 * US_PER_MS,
    /* Between looks at one that sleeps. No alarm covers its programs. */
    LONGEST_ALARMED_INTERVAL_US = 8192 * US_PER_MS,
    LONGEST_INTERVAL_US = 1024 * US_PER_MS,
    SHORTEST_SHARED_INTERVAL_US = 64 * US_PER_MS,
    QUIET_PER_INTERVAL = 4,
    BUSY_CPU_US = US_PER_MS,
    /* However much there is to count, one app takes only a share of the supervisor's time. */
    REST_PER_LOOK_COST = 4,
    REST_PER_SURVEY_COST = 10,
    /* Threads that may be roe's own, and those that may have been joined but not yet be gone, for how long. */
    OWN_THREAD_COUNT = 8,
    LINGERING_THREAD_COUNT = 64,
    LINGERING_US = 50 * US_PER_MS,
    /* A killed process can be stuck in the kernel. */
    LONGEST_SETTLING_US = 2000 * US_PER_MS,
};

static uint64_t beyond(uint64_t amount, uint64_t base) {
    return amount - MIN(amount, base);
}

static int64_t interval_us(const Meter *meter) {
    return meter->plan.is_measured ? MEASURED_INTERVAL_US : CAPPED_INTERVAL_US;
}

static void start_timer(Meter *meter, Timer *timer, int64_t delay_us) {
    event_loop_start_timer(meter->all->loop, timer, (MAX(delay_us, 1) + US_PER_MS - 1) / US_PER_MS);
}

void meter_note_passed(Meter *meter, Limit limit) {
    if (meter->reading.passed == LIMIT_COUNT) meter->reading.passed = limit;
}

static void check(Meter *meter, Limit limit, uint64_t amount) {
    if (!limits_allow(&meter->plan.limits, limit, amount)) meter_note_passed(meter, limit);
}

static void charge(Meter *meter, Limit limit, uint64_t amount, uint64_t *peak) {
    *peak = MAX(*peak, amount);
    check(meter, limit, amount);
}

static bool has_passed(const Meter *meter) {
    return meter->reading.passed != LIMIT_COUNT;
}

static void drop_survey(Meter *meter) {
    event_loop_stop_timer(meter->all->loop, &meter->survey_timer);
    survey_free(meter->survey);
    meter->survey = NULL;
}

static void stop_watching(Meter *meter) {
    event_loop_stop_timer(meter->all->loop, &meter->look_timer);
    alarm_cancel(&meter->all->alarms, &meter->alarm);
    drop_survey(meter);
    meter->state = METER_CONCLUDED;
}

static void halt(Meter *meter) {
    stop_watching(meter);
    meter->plan.on_passed(meter->plan.context);
}

/* Surveys */

static uint64_t disk_bytes(const Meter *meter, SurveyTotals totals) {
    bool has_processes = meter->state != METER_SETTLING;
    /* An app outside the sandbox can write anywhere, so only the kernel's count says how much it did. */
    if (!meter->plan.is_confined) return has_processes ? family_writes(&meter->family).kept_bytes : 0;
    uint64_t grown_bytes = beyond(totals.disk_bytes, meter->baseline.disk_bytes);
    if (!has_processes || totals.hidden_count <= meter->baseline.hidden_count) return grown_bytes;
    uint64_t written_bytes = family_writes(&meter->family).all_bytes;
    return MAX(grown_bytes, written_bytes);
}

/* Starts a survey if none is under way. Returns whether it is complete. */
static bool advance_survey(Meter *meter) {
    int64_t start_us = event_loop_thread_cpu_us();
    if (!meter->survey) {
        meter->survey = survey_new(&meter->plan.survey, &meter->family.live_threads);
        meter->survey_cost_us = 0;
        meter->wants_survey = false;
    }
    bool is_complete = survey_step(meter->survey);
    SurveyTotals totals = survey_totals(meter->survey);
    if (meter->state != METER_PREPARING)
        charge(meter, LIMIT_DISK, disk_bytes(meter, totals), &meter->reading.peak_disk_bytes);
    meter->survey_cost_us += event_loop_thread_cpu_us() - start_us;
    if (!is_complete) return false;
    meter->surveyed = totals;
    meter->survey_due_us =
        event_loop_now_us() + MAX(meter->survey_cost_us * REST_PER_SURVEY_COST, 2 * interval_us(meter));
    drop_survey(meter);
    return true;
}

static void schedule_survey(Meter *meter) {
    if (meter->survey_timer.is_active || !(meter->survey || meter->wants_survey)) return;
    start_timer(meter, &meter->survey_timer, meter->survey ? 0 : meter->survey_due_us - event_loop_now_us());
}

/* Looks */

/* The VM counts Java's threads exactly. This is for those that native code and other programs start. */
static void check_threads(Meter *meter, const FamilyUsage *usage, int64_t now_us) {
    meter->reading.peak_threads =
        MAX(meter->reading.peak_threads, usage->leader_thread_count + usage->other_thread_count);
    meter->peak_other_count = MAX(meter->peak_other_count, meter->family.others.count);
    /* The class library keeps a thread to wait for each program. */
    uint64_t own_count = OWN_THREAD_COUNT + MIN(meter->peak_other_count, meter->plan.limits.amounts[LIMIT_THREADS]);
    uint64_t count = MAX(beyond(usage->leader_thread_count, own_count), 1) + usage->other_thread_count;
    if (limits_allow(&meter->plan.limits, LIMIT_THREADS, count)) {
        meter->crowded_us = 0;
        return;
    }
    if (!meter->crowded_us) meter->crowded_us = now_us;
    check(meter, LIMIT_THREADS,
          now_us - meter->crowded_us < LINGERING_US ? beyond(count, LINGERING_THREAD_COUNT) : count);
}

static void measure(Meter *meter, int64_t now_us) {
    Reading *reading = &meter->reading;
    FamilyUsage usage = family_measure(&meter->family);
    charge(meter, LIMIT_CPU, beyond(usage.cpu_us, meter->inherited_cpu_us), &reading->cpu_us);
    /* All that a confined app can share is a file on tmpfs, which is either not its own or counted as disk. */
    uint64_t shared_bytes = meter->plan.is_confined ? 0 : MAX(usage.shared_bytes, meter->surveyed.memory_file_bytes);
    uint64_t memory_bytes =
        beyond(usage.private_bytes, meter->inherited_bytes) + meter->surveyed.buffer_bytes + shared_bytes;
    charge(meter, LIMIT_MEMORY, memory_bytes, &reading->peak_memory_bytes);
    check_threads(meter, &usage, now_us);
}

static void check_time(Meter *meter, int64_t now_us) {
    charge(meter, LIMIT_TIME, (uint64_t)(now_us - meter->start_us), &meter->reading.wall_us);
}

static int64_t left_us(const Meter *meter, Limit limit, uint64_t used_us) {
    const Limits *limits = &meter->plan.limits;
    return limits->is_set[limit] ? (int64_t)beyond(limits->amounts[limit], used_us) + 1 : INT64_MAX;
}

/* Shortens a long delay to end on a round time, so that the supervisor wakes once for all the apps that sleep. */
static int64_t shared_delay_us(int64_t now_us, int64_t delay_us) {
    if (delay_us < SHORTEST_SHARED_INTERVAL_US) return delay_us;
    int64_t period_us = SHORTEST_SHARED_INTERVAL_US;
    while (2 * period_us <= delay_us) period_us *= 2;
    return period_us - now_us % period_us;
}

static void schedule_look(Meter *meter, int64_t now_us, int64_t rest_us) {
    const Family *family = &meter->family;
    int64_t cpu_left_us = left_us(meter, LIMIT_CPU, meter->reading.cpu_us), step_us = MAX(interval_us(meter), rest_us);
    bool has_alarm = alarm_set(&meter->all->alarms, &meter->alarm, family->leader,
                               family->leader_cpu_us + (uint64_t)MIN(step_us, cpu_left_us));
    int64_t delay_us = meter->crowded_us ? step_us : MAX((now_us - meter->busy_us) / QUIET_PER_INTERVAL, step_us);
    if (has_alarm && !family->may_have_others) {
        delay_us = MIN(delay_us, LONGEST_ALARMED_INTERVAL_US);
    } else {
        int64_t safe_us = MAX(cpu_left_us / meter->all->processor_count, SHORTEST_INTERVAL_US);
        delay_us = MIN(delay_us, MIN(safe_us, LONGEST_INTERVAL_US));
    }
    start_timer(
        meter, &meter->look_timer,
        MIN(MAX(shared_delay_us(now_us, delay_us), rest_us), left_us(meter, LIMIT_TIME, meter->reading.wall_us)));
}

static void look(Meter *meter, bool must_measure) {
    int64_t now_us = event_loop_now_us(), rest_us = 0;
    uint64_t cpu_us = family_find(&meter->family, false);
    bool has_run = cpu_us != meter->seen_cpu_us;
    if (has_run || must_measure || meter->crowded_us) {
        int64_t start_us = event_loop_thread_cpu_us();
        measure(meter, now_us);
        rest_us = (event_loop_thread_cpu_us() - start_us) * REST_PER_LOOK_COST;
    }
    if (cpu_us >= meter->seen_cpu_us + BUSY_CPU_US) meter->busy_us = now_us;
    meter->seen_cpu_us = cpu_us;
    meter->wants_survey |= has_run;
    check_time(meter, now_us);
    if (has_passed(meter)) {
        halt(meter);
        return;
    }
    schedule_look(meter, now_us, rest_us);
    schedule_survey(meter);
}

static void on_look_due(void *meter) {
    look(meter, false);
}

/* The course of a run */

static void survey_running_app(Meter *meter) {
    SurveyTotals before = meter->surveyed;
    advance_survey(meter);
    if (has_passed(meter) || meter->surveyed.buffer_bytes > before.buffer_bytes ||
        meter->surveyed.memory_file_bytes > before.memory_file_bytes) {
        look(meter, true);
    } else {
        schedule_survey(meter);
    }
}

static bool is_prepared(Meter *meter) {
    if (meter->plan.survey.roots.count && !advance_survey(meter)) return false;
    meter->baseline = meter->surveyed;
    meter->state = METER_IDLE;
    return true;
}

/* An app outside the sandbox that has no limit may leave programs running, as it may under `java`. */
static bool is_settled(Meter *meter) {
    const MeterPlan *plan = &meter->plan;
    bool ends_programs = has_passed(meter) || (plan->is_measured && (plan->is_confined || limits_has_any(plan->given)));
    int64_t settling_us = event_loop_now_us() - meter->start_us - (int64_t)meter->reading.wall_us;
    if (ends_programs && !meter->survey && family_kill_others(&meter->family) && settling_us < LONGEST_SETTLING_US)
        return false;
    return !plan->is_measured || meter->is_survey_final || has_passed(meter) || advance_survey(meter);
}

static void on_survey_due(void *context) {
    Meter *meter = context;
    if (meter->state == METER_RUNNING) {
        survey_running_app(meter);
    } else if (meter->state == METER_PREPARING ? is_prepared(meter) : is_settled(meter)) {
        meter->on_done(meter->plan.context);
    } else {
        start_timer(meter, &meter->survey_timer, 0);
    }
}

void meters_start(Meters *meters, EventLoop *loop) {
    *meters = (Meters){.loop = loop, .processor_count = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1)};
    alarms_start(&meters->alarms, loop);
}

void meter_open(Meter *meter, Meters *all, const MeterPlan *plan) {
    *meter = (Meter){.reading = {.passed = LIMIT_COUNT},
                     .plan = *plan,
                     .all = all,
                     .alarm = {.on_ring = on_look_due, .context = meter},
                     .look_timer = {.on_time = on_look_due, .context = meter},
                     .survey_timer = {.on_time = on_survey_due, .context = meter}};
}

void meter_prepare(Meter *meter, void (*on_done)(void *context)) {
    meter->state = METER_PREPARING;
    meter->on_done = on_done;
    on_survey_due(meter);
}

void meter_start(Meter *meter, pid_t pid) {
    meter->state = METER_RUNNING;
    meter->family = (Family){.census = &meter->all->census, .leader = pid, .may_have_others = !meter->plan.is_confined};
    meter->reading = (Reading){.passed = LIMIT_COUNT};
    if (meter->plan.is_measured) {
        meter->seen_cpu_us = meter->inherited_cpu_us = usage_cpu_us(pid);
        meter->inherited_bytes = usage_footprint(pid).private_bytes;
    }
    meter->start_us = meter->busy_us = event_loop_now_us();
    meter->survey_due_us = 0;
    start_timer(meter, &meter->look_timer, interval_us(meter));
}

void meter_note_fork(Meter *meter) {
    if (meter->state != METER_RUNNING) return;
    meter->family.may_have_others = true;
    meter->busy_us = event_loop_now_us();
    if (meter->look_timer.due_us > meter->busy_us + CAPPED_INTERVAL_US)
        start_timer(meter, &meter->look_timer, interval_us(meter));
}

static void survey_ending_app(Meter *meter) {
    bool has_disk_limit = meter->plan.given->is_set[LIMIT_DISK];
    /* What only its descriptors hold is gone when it is. One of them is its channel. */
    meter->family.live_threads.count = 0;
    if (has_disk_limit || !usage_holds_one_descriptor(meter->family.leader))
        VECTOR_PUSH(&meter->family.live_threads, meter->family.leader);
    /* Its threads may go on writing until it is killed, which matters only against a limit. */
    meter->is_survey_final = !has_passed(meter) && advance_survey(meter) && !has_disk_limit;
    drop_survey(meter);
}

void meter_note_bare(Meter *meter) {
    meter->surveyed = (SurveyTotals){0};
    meter->is_survey_final = true;
}

void meter_conclude(Meter *meter) {
    if (meter->state != METER_RUNNING) return;
    stop_watching(meter);
    int64_t now_us = event_loop_now_us();
    if (meter->plan.is_measured) {
        family_find(&meter->family, true);
        if (!meter->is_survey_final) survey_ending_app(meter);
        measure(meter, now_us);
    }
    check_time(meter, now_us);
}

void meter_settle(Meter *meter, void (*on_done)(void *context)) {
    meter_conclude(meter);
    meter->state = METER_SETTLING;
    meter->on_done = on_done;
    meter->family.live_threads.count = 0;
    on_survey_due(meter);
}

void meter_close(Meter *meter) {
    if (!meter->all) return;
    stop_watching(meter);
    family_free(&meter->family);
    meter->state = METER_IDLE;
}
