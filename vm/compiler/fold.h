/* The parts of fold. Each returns the node itself, perhaps changed, or a folded node that is to replace it. */
#pragma once

#include "compiler/ir.h"

/* NULL unless all the inputs are constants and the operation is one that can be done now. */
Node *fold_constants(Graph *graph, const Node *node);
Node *fold_arithmetic(Graph *graph, Node *node);
