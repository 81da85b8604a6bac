#include "verifier/types.h"

#include "base/texts.h"
#include "dex/descriptor.h"

void type_table_free(TypeTable *table) {
    arena_free(&table->arena);
}

static TypeRecord *add_record(TypeTable *table, HashTable *index, uint32_t hash) {
    TypeRecord *record = ARENA_NEW(&table->arena, TypeRecord);
    record->type = TYPE_FIRST_RECORD + (Type)table->records.count;
    VECTOR_PUSH_IN(&table->arena, &table->records, record);
    if (index) hash_table_add(index, &table->arena, hash, record);
    return record;
}

static bool has_descriptor(const void *record, const void *descriptor) {
    return text_equals(((const TypeRecord *)record)->descriptor, descriptor);
}

static Type intern_name(TypeTable *table, const char *descriptor) {
    size_t length = strlen(descriptor);
    type_table_charge(table, length / sizeof(Type));
    uint32_t hash = hash_bytes(descriptor, length);
    TypeRecord *record = hash_table_find(&table->names, hash, has_descriptor, descriptor);
    if (!record) {
        record = add_record(table, &table->names, hash);
        record->descriptor = descriptor;
        record->members = &record->type;
        record->member_count = 1;
    }
    return record->type;
}

Type type_of_descriptor(TypeTable *table, const char *descriptor) {
    switch (*descriptor) {
    case 'L':
    case '[': return table->is_coarse ? TYPE_REFERENCE : intern_name(table, descriptor);
    case 'V': return TYPE_CONFLICT;
    case 'F': return TYPE_FLOAT;
    case 'J': return TYPE_LONG;
    case 'D': return TYPE_DOUBLE;
    default: return TYPE_INT;
    }
}

Type type_of_index(TypeTable *table, uint32_t type_index) {
    __auto_type recent = &table->recent[type_index % COUNT_OF(table->recent)];
    if (recent->type_index != type_index || recent->type == TYPE_CONFLICT) {
        recent->type_index = type_index;
        recent->type = type_of_descriptor(table, dex_type_descriptor(table->dex, type_index));
    }
    return recent->type;
}

static bool has_members(const void *entry, const void *key) {
    const TypeRecord *record = entry;
    const TypeRecord *wanted = key;
    return record->member_count == wanted->member_count &&
           memcmp(record->members, wanted->members, wanted->member_count * sizeof(Type)) == 0;
}

static int compare_types(const void *left, const void *right) {
    return (*(const Type *)left > *(const Type *)right) - (*(const Type *)left < *(const Type *)right);
}

/* Drops each narrowed type that a wider member covers, so a test leaves no trace where its two ways meet again.
 * A wider type has the lower number. Returns how many are left. */
static uint32_t drop_covered(TypeTable *table, Type *members, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Type wider = type_record(table, members[i])->wider;
        while (wider && type_table_charge(table, 1) && !bsearch(&wider, members, kept, sizeof wider, compare_types)) {
            wider = type_record(table, wider)->wider;
        }
        if (!wider) members[kept++] = members[i];
    }
    return kept;
}

/* A large set grows a class at a time, as the cases of a switch meet, and must not be copied each time. So it shares a
 * chain with the sets that it grew from: each is the chain's first members, in the order of their arrival. */
struct SetChain {
    VECTOR(Type) members;
    HashTable sets; /* by last member */
};

static bool ends_with(const void *entry, const void *member) {
    const TypeRecord *set = entry;
    return set->members[set->member_count - 1] == *(const Type *)member;
}

static TypeRecord *chain_find(const SetChain *chain, Type last) {
    return hash_table_find(&chain->sets, hash_word(last), ends_with, &last);
}

static TypeRecord *chain_append(TypeTable *table, SetChain *chain, Type member) {
    type_table_charge(table, 4 * sizeof(TypeRecord)); /* with its places in the vector and the hash table */
    VECTOR_PUSH_IN(&table->arena, &chain->members, member);
    TypeRecord *set = add_record(table, &chain->sets, hash_word(member));
    set->members = chain->members.items; /* the arena keeps an array that is outgrown */
    set->member_count = (uint32_t)chain->members.count;
    set->chain = chain;
    return set;
}

static SetChain *chain_new(TypeTable *table, const TypeRecord *set) {
    SetChain *chain = ARENA_NEW(&table->arena, SetChain);
    for (uint32_t i = 0; i < set->member_count; i++) chain_append(table, chain, set->members[i]);
    return chain;
}

/* Whether it has that member, or one that the member was narrowed from. */
static bool covers(TypeTable *table, const TypeRecord *set, Type member) {
    enum { STEPS_PER_SEARCH = 8 };
    for (; member && type_table_charge(table, STEPS_PER_SEARCH); member = type_record(table, member)->wider) {
        const TypeRecord *first = chain_find(set->chain, member);
        if (first && first->member_count <= set->member_count) return true;
    }
    return false;
}

static TypeRecord *extend(TypeTable *table, const TypeRecord *set, Type member) {
    SetChain *chain = set->chain;
    if (chain->members.count == set->member_count) return chain_append(table, chain, member);
    if (chain->members.items[set->member_count] == member) return chain_find(chain, member);
    return chain_append(table, chain_new(table, set), member);
}

static Type unite_with_large(TypeTable *table, TypeRecord *large, const TypeRecord *smaller) {
    if (!large->chain) large->chain = chain_new(table, large);
    if (smaller->chain == large->chain) return large->type;
    for (uint32_t i = 0; i < smaller->member_count; i++) {
        if (!type_table_charge(table, 1)) return TYPE_CONFLICT;
        if (!covers(table, large, smaller->members[i])) large = extend(table, large, smaller->members[i]);
    }
    return large->type;
}

/* `one` has the lower number, and wins a tie, so that merging two records of one set settles. */
static Type unite(TypeTable *table, TypeRecord *one, TypeRecord *other) {
    enum { LARGE_SET = 32 };
    if (MAX(one->member_count, other->member_count) >= LARGE_SET) {
        return one->member_count >= other->member_count ? unite_with_large(table, one, other)
                                                        : unite_with_large(table, other, one);
    }
    size_t most = (size_t)one->member_count + other->member_count;
    if (!type_table_charge(table, most)) return TYPE_CONFLICT;
    VECTOR_RESERVE_IN(&table->arena, &table->scratch, most);
    Type *members = table->scratch.items;
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < one->member_count || j < other->member_count;) {
        Type left = i < one->member_count ? one->members[i] : UINT32_MAX;
        Type right = j < other->member_count ? other->members[j] : UINT32_MAX;
        members[count++] = MIN(left, right);
        i += left <= right;
        j += right <= left;
    }
    if (count == one->member_count) return one->type;
    if (count == other->member_count) return other->type;
    if (table->narrowings.count) count = drop_covered(table, members, count);
    if (count == 1) return *members;

    size_t size_bytes = count * sizeof(Type);
    uint32_t hash = hash_bytes(members, size_bytes);
    TypeRecord wanted = {.members = members, .member_count = count};
    TypeRecord *set = hash_table_find(&table->sets, hash, has_members, &wanted);
    if (set) return set->type;
    type_table_charge(table, 2 * (sizeof *set + size_bytes)); /* so that the limit bounds memory too */
    set = add_record(table, &table->sets, hash);
    set->members = arena_copy(&table->arena, members, size_bytes);
    set->member_count = count;
    return set->type;
}

Type type_merge(TypeTable *table, Type one, Type other) {
    Type low = MIN(one, other);
    Type high = MAX(one, other);
    if (low == high) return low;
    if (type_is_uninitialized(high)) return TYPE_CONFLICT;
    switch (low) {
    case TYPE_ZERO: return high <= TYPE_FLOAT || high >= TYPE_REFERENCE ? high : TYPE_CONFLICT;
    case TYPE_CONSTANT: return high <= TYPE_FLOAT ? high : TYPE_CONFLICT;
    case TYPE_WIDE_CONSTANT: return high <= TYPE_DOUBLE ? high : TYPE_CONFLICT;
    default: break;
    }
    return type_has_record(low) ? unite(table, type_record(table, low), type_record(table, high)) : TYPE_CONFLICT;
}

static bool is_same_narrowing(const void *entry, const void *key) {
    const TypeRecord *record = entry;
    const TypeRecord *wanted = key;
    return record->wider == wanted->wider && record->tested == wanted->tested;
}

static bool is_array_of_references(const char *descriptor) {
    return descriptor[0] == '[' && descriptor_is_reference(descriptor[1]);
}

static Type narrow_member(TypeTable *table, Type member, Type tested) {
    const char *own = type_record(table, member)->descriptor, *descriptor = type_record(table, tested)->descriptor;
    if (*own == '[' && !(is_array_of_references(own) && is_array_of_references(descriptor))) return member;
    for (Type known = member; known && type_table_charge(table, 1); known = type_record(table, known)->wider) {
        if (known == tested || type_record(table, known)->tested == tested) return member;
    }
    uint32_t hash = hash_word((uint64_t)member << 32 | tested);
    TypeRecord wanted = {.wider = member, .tested = tested};
    TypeRecord *record = hash_table_find(&table->narrowings, hash, is_same_narrowing, &wanted);
    if (record) return record->type;
    type_table_charge(table, 2 * sizeof *record);
    record = add_record(table, &table->narrowings, hash);
    *record = (TypeRecord){.type = record->type,
                           .member_count = 1,
                           .members = &record->type,
                           .descriptor = descriptor,
                           .wider = member,
                           .tested = tested};
    return record->type;
}

Type type_narrow(TypeTable *table, Type type, Type tested) {
    if (!type_has_record(type) || !type_has_record(tested)) return type;
    const TypeRecord *record = type_record(table, type);
    Type merged = narrow_member(table, record->members[0], tested);
    for (uint32_t i = 1; i < record->member_count && type_table_charge(table, 1); i++) {
        merged = type_merge(table, merged, narrow_member(table, record->members[i], tested));
    }
    return merged;
}

/* `array` is no set. Only an array of references can have been narrowed from another array. */
static Type element_of_member(TypeTable *table, const TypeRecord *array) {
    Type element = type_of_descriptor(table, array->descriptor + 1);
    while (array->wider && type_table_charge(table, 1)) {
        array = type_record(table, array->wider);
        if (*array->descriptor != '[') break;
        element = type_narrow(table, element, type_of_descriptor(table, array->descriptor + 1));
    }
    return element;
}

Type type_element(TypeTable *table, Type array) {
    if (array == TYPE_ZERO || array == TYPE_REFERENCE) return array;
    if (!type_has_record(array)) return TYPE_CONFLICT;
    const TypeRecord *record = type_record(table, array);
    Type merged = TYPE_CONFLICT;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const TypeRecord *member = type_record(table, record->members[i]);
        if (*member->descriptor != '[' || !type_table_charge(table, 1)) return TYPE_CONFLICT;
        Type element = element_of_member(table, member);
        merged = i ? type_merge(table, merged, element) : element;
    }
    return merged;
}

const char *type_describe(TypeTable *table, Type type) {
    static const char *const names[] = {
        [TYPE_CONFLICT] = "no usable value",
        [TYPE_ZERO] = "zero or null",
        [TYPE_CONSTANT] = "a constant",
        [TYPE_INT] = "int",
        [TYPE_FLOAT] = "float",
        [TYPE_WIDE_CONSTANT] = "a wide constant",
        [TYPE_LONG] = "long",
        [TYPE_DOUBLE] = "double",
        [TYPE_HIGH_HALF] = "the second half of a pair",
        [TYPE_REFERENCE] = "a reference",
    };
    if (type < COUNT_OF(names)) return names[type];
    if (type_is_uninitialized(type)) {
        return type == TYPE_UNINITIALIZED_THIS ? "the uninitialized this" : "an uninitialized object";
    }
    const TypeRecord *record = type_record(table, type);
    if (record->descriptor) return descriptor_to_type_name(&table->arena, record->descriptor);
    return arena_format(&table->arena, "%s or %s%s", type_describe(table, record->members[0]),
                        type_describe(table, record->members[1]), record->member_count > 2 ? " or others" : "");
}
