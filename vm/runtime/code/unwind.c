/* Passes an exception up through compiled frames, as runtime/code.h describes. */
#include "runtime/code/compiled_frame.h"
#include "runtime/dex_unit.h"

/* A handler whose type is not resolved yet is for the interpreter to judge. */
static bool may_catch(const Scope *scope, const Object *exception) {
    DexHandlers handlers = dex_code_handlers(method_code(scope->method), scope->pc_units);
    for (DexHandler handler; dex_handlers_next(&handlers, &handler);) {
        MetadataId class = handler.type_index == DEX_NO_INDEX ? 0 : scope->method->unit->types[handler.type_index];
        if (!class || object_is_instance(exception, metadata_at(class))) return true;
    }
    return false;
}

/* The place of the innermost scope that may catch it, or 0. */
static uint32_t find_catching_scope(const Site *site, const Object *exception) {
    uint32_t place = site->flags & SITE_IS_COVERED ? site->scope : 0;
    while (place) {
        Scope scope = site_scope(site, place);
        if (may_catch(&scope, exception)) break;
        place = scope.caller;
    }
    return place;
}

static void note_missing_handler(Thread *self, const CompiledFrame *frame, uint32_t catching) {
    for (uint32_t place = frame->site.scope; place != catching;) {
        place = site_scope(&frame->site, place).caller;
        Scope caller = site_scope(&frame->site, place);
        profile_note_failure(caller.method, caller.pc_units, FAILURE_HANDLER);
    }
    compiled_frame_note_failure(self, frame, FAILURE_HANDLER);
}

MachineFrame *compiled_frames_unwind(Thread *self, MachineFrame *stub) {
    MachineFrame *callee = stub;
    for (CompiledFrame frame; compiled_frame_find(callee, &frame); callee = frame.own) {
        if (frame.site.flags & SITE_CATCHES) break;
        uint32_t catching = find_catching_scope(&frame.site, ref_decode(self->exception));
        if (!catching) continue;
        note_missing_handler(self, &frame, catching);
        compiled_frame_redirect(&frame);
        break;
    }
    return callee;
}
