# Until every part of the compiler is there, the missing ones are bound to a trap, so that the programs link.
MISSING_PASSES := $(foreach name,build_graph build_constant_load lower_graph target_select target_emit target_get \
                                 target_constrain target_supports, \
                    $(if $(shell grep -lE '^[a-zA-Z].*\b$(name)[^a-z_]' $(COMPILER_SOURCES)),,$(name)))
VM_LIBRARIES += $(foreach name,$(MISSING_PASSES),-Wl,--defsym,$(name)=fatal)
