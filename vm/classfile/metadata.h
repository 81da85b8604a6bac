/* Restates a class file's attributes in the terms of dex/attributes.h. Results live in the pools' arena. */
#pragma once

#include "classfile/pools.h"

/* The DEX_NOTE_ bits for the body of a RuntimeVisibleAnnotations attribute. A damaged one counts as far as it goes. */
uint16_t metadata_notes(const ClassFile *file, Bytes annotations);

DexMemberAttributes metadata_of_field(const ClassFileField *field);
DexMemberAttributes metadata_of_method(Pools *pools, const ClassFileMethod *method);
DexClassAttributes metadata_of_class(Pools *pools);
DexClassReflection metadata_for_reflection(Pools *pools);
