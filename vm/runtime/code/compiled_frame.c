#include "runtime/code/compiled_frame.h"

#include "runtime/code/space.h"

bool compiled_frame_find(MachineFrame *callee, CompiledFrame *frame) {
    const uint8_t *address = machine_frame_return_address(callee);
    if (!code_space_contains(address)) return false;
    const Code *code = code_space_find(address - 1);
    frame->callee = callee;
    frame->own = (MachineFrame *)((uint8_t *)(callee + 1) + code->frame_bytes);
    frame->code = code;
    frame->site = site_find(code, (uint32_t)(address - code_entry(code)));
    return true;
}

static void *place_of(const CompiledFrame *frame, SiteValue value) {
    if (value.kind == SITE_VALUE_STACK) return (uint8_t *)frame->own + value.number;
    CHECK(value.kind == SITE_VALUE_REGISTER && frame->site.flags & SITE_SAVES_REGISTERS);
    return machine_frame_saved_register(frame->callee, (unsigned)value.number);
}

Value compiled_frame_read(const CompiledFrame *frame, SiteValue value) {
    uint64_t bits = 0;
    switch (value.kind) {
    case SITE_VALUE_DEAD:
    case SITE_VALUE_VIRTUAL: return NO_VALUE;
    case SITE_VALUE_ROOT: return (Value){.bits = *(const Ref *)metadata_at((MetadataId)value.number)};
    case SITE_VALUE_CONSTANT: bits = (uint64_t)value.number; break;
    default: bits = *(const uint64_t *)place_of(frame, value);
    }
    if (value.type == SITE_POINTER) return value_object((const Object *)bits);
    return (Value){.bits = value.type == SITE_WIDE ? bits : (uint32_t)bits};
}

Value compiled_frame_read_register(const CompiledFrame *frame, const Scope *scope, uint32_t number) {
    SiteValues values = site_values(&frame->site, scope->registers);
    for (SiteValue value; site_values_next(&values, &value);) {
        if (values.position == number) return compiled_frame_read(frame, value);
    }
    return NO_VALUE;
}

static void visit_pointer(Object **place, RootVisitor *visit, void *context) {
    Ref before = ref_encode(*place), after = before;
    visit(&after, context);
    if (after != before) *place = ref_decode_nonnull(after);
}

void compiled_frame_visit_roots(const CompiledFrame *frame, RootVisitor *visit, void *context) {
    SiteValues roots = site_values(&frame->site, frame->site.roots);
    for (SiteValue root; site_values_next(&roots, &root);) {
        if (root.type == SITE_POINTER) {
            visit_pointer(place_of(frame, root), visit, context);
        } else {
            visit(place_of(frame, root), context);
        }
    }
}
