#include "zygote/template/witness.h"

#include "zygote/channel.h"
#include "zygote/template_contract.h"

#include <errno.h>
#include <unistd.h>

static const Limits *app_limits;

static void on_event(AppEvent event) {
    static const MessageKind kinds[APP_EVENT_COUNT] = {
        [APP_STARTED] = MESSAGE_STARTED,
        [APP_THREW] = MESSAGE_THREW,
        [APP_EXHAUSTED_HEAP] = MESSAGE_EXHAUSTED_HEAP,
        [APP_PASSED_THREAD_LIMIT] = MESSAGE_PASSED_THREAD_LIMIT,
    };
    static bool is_told[APP_EVENT_COUNT];
    if (__atomic_exchange_n(&is_told[event], true, __ATOMIC_RELAXED)) return;
    bool is_fatal =
        event == APP_PASSED_THREAD_LIMIT || (event == APP_EXHAUSTED_HEAP && app_limits->is_set[LIMIT_MEMORY]);
    if (channel_send(TEMPLATE_CHANNEL, &(Message){.kind = kinds[event]}) && is_fatal) {
        channel_await_end(TEMPLATE_CHANNEL); /* until it is killed */
    }
}

void witness_attend(AppRequest *app, const Limits *limits) {
    app_limits = limits;
    app->memory_limit_bytes = limits->amounts[LIMIT_MEMORY];
    app->thread_limit = limits->amounts[LIMIT_THREADS];
    app->on_event = on_event;
}
