#include "runtime/dex_unit.h"

#include "runtime/loader.h"

static DexUnit *unit_without_tables(Loader *loader, ClassGroup *group, const DexFile *dex) {
    Arena *slots = &group->slots;
    DexUnit *unit = ARENA_NEW(&group->records, DexUnit);
    *unit = (DexUnit){
        .methods = ARENA_ARRAY(slots, MetadataId, dex->method_count),
        .types = ARENA_ARRAY(slots, MetadataId, dex->type_count),
        .static_fields = ARENA_ARRAY(slots, StaticFieldSlot, dex->field_count),
        .fields = ARENA_ARRAY(slots, MetadataId, dex->field_count),
        .strings = ARENA_ARRAY(slots, Ref, dex->string_count),
        .call_sites = ARENA_ARRAY(slots, DynamicLink *, dex->call_site_count),
        .polymorphic_calls = ARENA_ARRAY(slots, DynamicLink *, dex->proto_count),
        .method_types = ARENA_ARRAY(slots, Ref, dex->proto_count),
        .method_handles = ARENA_ARRAY(slots, Ref, dex->method_handle_count),
        .loader = loader,
        .group = group,
        .dex = *dex,
    };
    return unit;
}

DexUnit *dex_unit_new(Loader *loader, ClassGroup *group, const DexFile *dex) {
    DexUnit *unit = unit_without_tables(loader, group, dex);
    unit->instance_fields = ARENA_ARRAY(&group->slots, InstanceFieldSlot, dex->field_count);
    unit->vtable_indexes = ARENA_ARRAY(&group->slots, uint16_t, dex->method_count);
    return unit;
}

DexUnit *dex_unit_from_odex(Loader *loader, const Odex *odex, uint32_t dex_number) {
    OdexDex dex;
    odex_dex(odex, dex_number, &dex);
    /* The JDK's tables are filled in as the image is made, and so must lie in the metadata. */
    bool is_jdk = odex->bytes.bytes == (const uint8_t *)BOOT_ODEX_BASE;
    DexUnit *unit = (is_jdk ? dex_unit_new : unit_without_tables)(loader, loader->group, &dex.file);
    if (!is_jdk) {
        unit->instance_fields = dex.field_slots;
        unit->vtable_indexes = dex.vtable_slots;
    }
    unit->origin = dex.origin;
    return unit;
}
