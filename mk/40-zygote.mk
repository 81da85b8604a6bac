# The zygote's supervisor and template, and the launcher.

$(BUILD)/obj/vm/base/paths.o: CPPFLAGS += -DROE_BUILD_JDK='"$(JDK)"'
