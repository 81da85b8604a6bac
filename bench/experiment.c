#include "bench/experiment.h"

#include "base/file.h"
#include "bench/runner.h"
#include "bench/wording.h"
#include "launcher/progress_bar.h"

#include <unistd.h>

/* How many runs a way gets when the user does not say. Seven give a ratio its interval. */
enum { FEWEST_TIMED = 7, FEWEST_TIMED_IF_SLOW = 3, MOST_TIMED = 1000, MOST_UNTIMED = 5, UNTIMED_ALLOWANCE_MS = 1000 };
/* After this many rounds, the warm-up no longer waits for the compiler in each. */
enum { COMPILED_ROUND_COUNT = 8 };

typedef struct {
    Runner runner;
    double cost_ms;         /* of its latest run before the timed ones, with the pause */
    int planned, remaining; /* runs in this stage */
} Contender;

typedef struct {
    Results *results;
    Laboratory *laboratory;
    Error *error;
    VECTOR(Contender) contenders;
    Contender **order;
    ProgressBar bar;
    Bytes first_output; /* of the first way that ran well */
    const Way *first_way;
} Experiment;

static int count_within(double allowance_ms, const Contender *contender, int fewest, int most) {
    return (int)MAX(MIN(allowance_ms / contender->cost_ms, most), fewest);
}

static int plan(const BenchOptions *options, const Contender *contender, RunKind kind) {
    const Series *series = contender->runner.series;
    if (series->failure || (kind == RUN_TRACED && series->way->traits & TRAIT_JAVA)) return 0;
    if (kind == RUN_FIRST) return 1;
    if (kind == RUN_WARM_UP) return options->warm_up_count == AUTOMATIC ? MOST_UNTIMED : options->warm_up_count;
    if (kind != RUN_TIMED) return count_within(UNTIMED_ALLOWANCE_MS, contender, 1, MOST_UNTIMED);
    if (options->run_count != AUTOMATIC) return options->run_count;
    double duration_ms = (double)options->duration_us / 1000;
    return count_within(duration_ms, contender, contender->cost_ms > duration_ms ? FEWEST_TIMED_IF_SLOW : FEWEST_TIMED,
                        MOST_TIMED);
}

static void show_progress(Experiment *experiment, RunKind kind) {
    static const char *const stages[] = {[RUN_FIRST] = "first runs of",
                                         [RUN_WARM_UP] = "warming up",
                                         [RUN_TIMED] = "timing",
                                         [RUN_PROBED] = "counting the memory of",
                                         [RUN_TRACED] = "tracing"};
    double total_ms = 0, left_ms = 0;
    VECTOR_FOR_EACH (contender, &experiment->contenders) {
        total_ms += contender->planned * contender->cost_ms;
        left_ms += contender->remaining * contender->cost_ms;
    }
    progress_bar_update(&experiment->bar, stages[kind], (unsigned)(100 * (total_ms - left_ms) / total_ms));
}

static void shuffle(Contender **order, size_t count) {
    for (size_t i = count; i > 1; i--) {
        size_t other = arc4random_uniform((uint32_t)i);
        SWAP(order[i - 1], order[other]);
    }
}

/* An app that is denied something may well skip its work, and still exit with 0. */
static void compare_output(Experiment *experiment, const Runner *runner) {
    Bytes output;
    Error unread;
    if (runner->series->failure || !file_map(runner->output_path, &output, &unread)) return;
    unlink(runner->output_path);
    if (!experiment->first_way) {
        experiment->first_way = runner->series->way;
        experiment->first_output = output;
        return;
    }
    Bytes first = experiment->first_output;
    runner->series->prints_differently =
        output.size != first.size || (output.size && memcmp(output.bytes, first.bytes, output.size) != 0);
    file_unmap(&output);
}

static bool run_once(Experiment *experiment, Contender *contender, RunKind kind, int round) {
    Runner *runner = &contender->runner;
    const Series *series = runner->series;
    show_progress(experiment, kind);
    if (!runner_run(runner, kind, round, experiment->error)) return false;
    contender->remaining = series->failure ? 0 : contender->remaining - 1;
    if (kind == RUN_FIRST) compare_output(experiment, runner);
    if (kind != RUN_FIRST && kind != RUN_WARM_UP) return true;
    contender->cost_ms =
        series->samples.items[series->samples.count - 1].wall_ms + (double)runner->options->pause_us / 1000;
    /* A first run may have filled the cache, so only now is it known how long a warm-up takes. */
    if (kind == RUN_WARM_UP && runner->options->warm_up_count == AUTOMATIC &&
        (round + 1) * contender->cost_ms > UNTIMED_ALLOWANCE_MS)
        contender->remaining = 0;
    bool may_wait = round <= COMPILED_ROUND_COUNT || !contender->remaining;
    return series->failure || !may_wait ||
           laboratory_finish_compiling(experiment->laboratory, &runner->zygote, experiment->error);
}

/* A way with fewer runs than there are rounds has them spread evenly. */
static bool is_due(const Contender *contender, int round, int round_count) {
    int64_t wanted = ((int64_t)round * contender->planned + round_count / 2) / round_count;
    return contender->remaining && contender->planned - contender->remaining < wanted;
}

static bool run_stage(Experiment *experiment, RunKind kind) {
    int round_count = 0;
    VECTOR_FOR_EACH (contender, &experiment->contenders) {
        contender->remaining = contender->planned = plan(experiment->results->options, contender, kind);
        round_count = MAX(round_count, contender->planned);
    }
    for (int round = 1; round <= round_count; round++) {
        if (kind != RUN_FIRST) shuffle(experiment->order, experiment->contenders.count);
        for (size_t i = 0; i < experiment->contenders.count; i++) {
            Contender *contender = experiment->order[i];
            if (is_due(contender, round, round_count) && !run_once(experiment, contender, kind, round)) return false;
        }
    }
    return true;
}

static void add_notes(const Experiment *experiment) {
    Results *results = experiment->results;
    Arena *arena = results->arena;
    Texts differing = {0};
    VECTOR_FOR_EACH (contender, &experiment->contenders) {
        const Series *series = contender->runner.series;
        bool has_figures = false;
        VECTOR_FOR_EACH (sample, &series->samples) has_figures |= sample->has_figures;
        if (series->prints_differently)
            VECTOR_PUSH_IN(arena, &differing, arena_format(arena, " %s", series->way->name));
        if (has_figures || series->failure) continue;
        VECTOR_PUSH_IN(arena, &results->notes,
                       arena_format(arena, "%s has no faults or memory, since ptrace could not stop it at its exit: %s",
                                    series->way->name, strerror(contender->runner.probe_failure)));
    }
    if (!differing.count) return;
    VECTOR_PUSH_IN(arena, &results->notes,
                   arena_format(arena, "the app's output under %s differs from that under%s",
                                experiment->first_way->name, texts_join(&differing, arena, ',')));
}

bool experiment_run(Results *results, Laboratory *laboratory, Error *error) {
    Arena *arena = results->arena;
    const BenchOptions *options = results->options;
    Experiment experiment = {.results = results, .laboratory = laboratory, .error = error};
    int64_t origin_ns = stopwatch_now_ns();
    VECTOR_FOR_EACH (series, &results->series) {
        Contender contender = {.cost_ms = 1};
        if (!runner_open(&contender.runner, series, options, laboratory, origin_ns, error)) return false;
        VECTOR_PUSH_IN(arena, &experiment.contenders, contender);
    }
    experiment.order = ARENA_ARRAY(arena, Contender *, results->series.count);
    for (size_t i = 0; i < results->series.count; i++) experiment.order[i] = &experiment.contenders.items[i];
    experiment.bar = progress_bar_start(wording_visible(run_options_app_name(&options->run), arena));

    bool wants_phases = options->output_paths[FORMAT_HTML] || options->output_paths[FORMAT_JSON];
    bool is_done = run_stage(&experiment, RUN_FIRST) && run_stage(&experiment, RUN_WARM_UP) &&
                   run_stage(&experiment, RUN_TIMED) && run_stage(&experiment, RUN_PROBED) &&
                   (!wants_phases || run_stage(&experiment, RUN_TRACED));
    progress_bar_hide(&experiment.bar);
    file_unmap(&experiment.first_output);
    add_notes(&experiment);
    return is_done;
}
