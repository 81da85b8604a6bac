/* The passes, in the order in which they first run. compiler.c has the pipeline, and analyses the graph before each. */
#pragma once

#include "compiler/compilation.h"

/* build/: DEX to IR, with inlining. Returns false after compilation_refuse. */
MUST_CHECK bool build_graph(Graph *graph);
/* For fold: the constant that a LOAD is sure to give, or NULL. */
Node *build_constant_load(Graph *graph, const Node *load);

void simplify_control(Graph *graph);
void thread_jumps(Graph *graph); /* a part of simplify_control */
void number_values(Graph *graph);
void forward_memory(Graph *graph);
void remove_dead_code(Graph *graph);
void flatten_array_loops(Graph *graph);
void replace_scalars(Graph *graph);
void expand_boxes(Graph *graph);
void hoist_invariants(Graph *graph);
void remove_empty_loops(Graph *graph);
void copy_loops(Graph *graph);
void hoist_range_checks(Graph *graph);
void convert_to_selects(Graph *graph);
void vectorize_loops(Graph *graph);
void remove_polls(Graph *graph);
void remove_barriers(Graph *graph);

/* For passes: runs others, and analyses the graph before, between and after them. */
typedef void PassFunction(Graph *graph);
void run_passes(Graph *graph, PassFunction *const *list);
#define RUN_PASSES(graph, ...) run_passes(graph, (PassFunction *[]){__VA_ARGS__, NULL})

/* For passes: a stored value as the load would give it. Any new nodes go before the load. */
Node *value_as_loaded(Graph *graph, Node *load, Node *value);
/* For passes: `regions` has, by block id, a number for the blocks of each region and 0 for any other. A region has one
 * entry. Its new phis that have one input last until the graph is next analysed. */
void close_regions(Graph *graph, const uint32_t *regions);

/* Removes every REFINE, and makes the users of a check use its input. After this, no node may move. */
void remove_refinements(Graph *graph);
/* Expands what the target has no instructions for. It is followed by number_values and remove_dead_code. */
void lower_graph(Graph *graph);
void merge_null_checks(Graph *graph);
