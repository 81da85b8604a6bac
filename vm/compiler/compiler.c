/* The pipeline. */
#include "compiler/passes.h"
#include "compiler/target.h"
#include "runtime/futex.h"

#include <stdio.h>

CompilerOptions compiler_options;

typedef struct {
    const char *name;
    PassFunction *run;
    bool is_required; /* --skip-pass does not apply */
} Pass;

void run_passes(Graph *graph, PassFunction *const *list) {
    CHECK(graph_analyze(graph));
    for (; *list; list++) {
        (*list)(graph);
        CHECK(graph_analyze(graph));
    }
}

/* What has left a loop may decide more, and let more leave. */
static void tidy_loops(Graph *graph) {
    if (graph->loops.count)
        RUN_PASSES(graph, forward_memory, number_values, simplify_control, remove_dead_code, hoist_invariants);
}

static const Pass passes[] = {
    {"control", simplify_control, false},
    {"dead-code", remove_dead_code, false},
    {"memory", forward_memory, false}, /* first, so that values loaded twice meet */
    {"values", number_values, false},
    {"control", simplify_control, false},
    {"memory", forward_memory, false},
    {"values", number_values, false}, /* again, with the ranges of loop counters that the first found */
    {"control", simplify_control, false},
    {"dead-code", remove_dead_code, false},
    {"flatten", flatten_array_loops, false},
    {"escape", replace_scalars, false},
    {"boxes", expand_boxes, true},
    {"hoist", hoist_invariants, false},
    {"empty-loops", remove_empty_loops, false},
    {"copy-loops", copy_loops, false},
    {"after-copy-loops", tidy_loops, false},
    {"range-checks", hoist_range_checks, false},
    {"after-range-checks", tidy_loops, false},
    {"selects", convert_to_selects, false},
    {"control", simplify_control, false},
    {"polls", remove_polls, false},
    {"vectors", vectorize_loops, false},
    {"barriers", remove_barriers, false},
    {"lower", lower_graph, true},
    {"refinements", remove_refinements, true},
    {"values", number_values, false},
    {"control", simplify_control, true},
    {"dead-code", remove_dead_code, true},
    {"null-checks", merge_null_checks, false},
    {"select", target_select, true},
};

static bool is_listed(const char *list, const char *name) {
    while (list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && memcmp(list, name, length) == 0) return true;
        list = list[length] ? list + length + 1 : NULL;
    }
    return false;
}

static char *describe(Arena *arena, const CompileRequest *request) {
    char *name = arena_format(arena, "%s.%s", class_name(arena, request->method->class), request->method->name);
    return request->osr_pc_units == NO_OSR_PC ? name : arena_format(arena, "%s@%u", name, request->osr_pc_units);
}

bool compilation_wants_dump(Compilation *compilation, const char *pass_name) {
    const CompilerOptions *options = &compiler_options;
    if (!is_listed(options->dumped_pass, pass_name) && !is_listed(options->dumped_pass, "all")) return false;
    return !options->dumped_method ||
           strstr(describe(&compilation->arena, &compilation->request), options->dumped_method);
}

static void end_pass(Compilation *compilation, const char *name) {
    if (!graph_analyze(compilation->graph)) fatal("the pass %s left an irreducible graph", name);
    if (compilation_wants_dump(compilation, name)) {
        SCOPED_BUFFER(text);
        buffer_format(&text, "%s after %s\n", describe(&compilation->arena, &compilation->request), name);
        graph_print(compilation->graph, &text);
        fputs(buffer_text(&text), stderr);
    }
    if (compiler_options.checks_ir) graph_check(compilation->graph, name);
    thread_poll(compilation->self);
}

static bool optimize(Compilation *compilation) {
    Graph *graph = compilation->graph;
    if (!build_graph(graph)) return false;
    if (!graph_analyze(graph)) return compilation_refuse(compilation, "its loops are irreducible");
    end_pass(compilation, "build");
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (!pass->is_required && is_listed(compiler_options.skipped_pass, pass->name)) continue;
        graph->is_lowered |= pass->run == lower_graph;
        graph->is_selected |= pass->run == target_select;
        pass->run(graph);
        end_pass(compilation, pass->name);
    }
    return true;
}

/* The objects that the code needs roots for: those that its graph still names, and its classes' mirrors. */
static Handle *reserve_roots(Compilation *compilation, CodeDraft *draft) {
    Handle *handles =
        ARENA_ARRAY(&compilation->arena, Handle, compilation->objects.count + compilation->unloadable_classes.count);
    uint32_t count = 0;
    BLOCK_FOR_EACH_NODE (node, compilation->graph->entry) {
        if (node->op == IR_OBJECT && !node->object->fixed) handles[count++] = node->object->handle;
    }
    VECTOR_FOR_EACH (class, &compilation->unloadable_classes) {
        handles[count++] = handle_new(compilation->self, class_mirror(*class));
    }
    code_draft_reserve_roots(draft, count);
    count = 0;
    BLOCK_FOR_EACH_NODE (node, compilation->graph->entry) {
        if (node->op == IR_OBJECT && !node->object->fixed) node->object->root = metadata_id(&draft->roots[count++]);
    }
    return handles;
}

static CodeOutcome generate(Compilation *compilation, Code **code, size_t *size_bytes) {
    CodeDraft draft = {
        .method = compilation->request.method,
        .osr_pc_units = compilation->request.osr_pc_units,
        .is_ahead_of_time = compilation->request.is_ahead_of_time,
        .assumptions = compilation->assumptions.items,
        .assumption_count = (uint32_t)compilation->assumptions.count,
    };
    const Handle *roots = reserve_roots(compilation, &draft);

    thread_leave_vm(compilation->self);
    const Allocation *allocation = allocate_registers(compilation->graph);
    if (compiler_options.checks_ir) allocation_check(compilation->graph, allocation);
    target_emit(compilation->graph, allocation, &draft);
    thread_enter_vm(compilation->self);

    *size_bytes = draft.instructions.count;
    for (uint32_t i = 0; i < draft.root_count; i++) draft.roots[i] = ref_encode(handle_get(roots[i]));
    return code_install(compilation->self, &draft, code);
}

CodeOutcome compiler_compile(Thread *self, CompileRequest request, Code **code) {
    HANDLE_SCOPE(self);
    int64_t start_ns = compiler_options.is_verbose ? monotonic_now_ns() : 0;
    Compilation compilation = {.self = self, .request = request};
    compilation.graph = graph_new(&compilation);
    compilation_use_class(&compilation, request.method->class);
    size_t size_bytes = 0;
    CodeOutcome outcome = optimize(&compilation) ? generate(&compilation, code, &size_bytes) : CODE_REFUSED;
    if (compiler_options.is_verbose) {
        const char *why = compilation.refusal ? compilation.refusal : "there is no room for it";
        const char *result = outcome == CODE_INSTALLED  ? arena_format(&compilation.arena, "%zu bytes", size_bytes)
                             : outcome == CODE_IS_STALE ? "stale"
                                                        : arena_format(&compilation.arena, "refused, as %s", why);
        fprintf(stderr, "[compiler] %s: %s, %u nodes, %.2f ms\n", describe(&compilation.arena, &request), result,
                compilation.graph->node_count, (double)(monotonic_now_ns() - start_ns) / 1e6);
    }
    arena_free(&compilation.arena);
    return outcome;
}
