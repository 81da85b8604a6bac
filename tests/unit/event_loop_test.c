/* The supervisor's timers. */
#include "tests/unit/support/unit.h"
#include "zygote/event_loop.h"

#include <stdlib.h>
#include <sys/eventfd.h>

enum { TIMER_COUNT = 500 };

static int64_t last_due_us;
static int fired_count;

static void note_firing(void *context) {
    const Timer *timer = context;
    ck_assert_int_ge(timer->due_us, last_due_us);
    last_due_us = timer->due_us;
    fired_count++;
}

START_TEST(timers_fire_in_order_however_they_were_moved_and_stopped) {
    static Timer timers[TIMER_COUNT];
    static EventLoop *volatile loop; /* a loop lasts as long as its process */
    loop = event_loop_new();
    unsigned seed = 1;
    for (int i = 0; i < TIMER_COUNT; i++) timers[i] = (Timer){.on_time = note_firing, .context = &timers[i]};
    for (int step = 0; step < 10 * TIMER_COUNT; step++) {
        Timer *timer = &timers[rand_r(&seed) % TIMER_COUNT];
        if (rand_r(&seed) % 3) {
            event_loop_start_timer(loop, timer, rand_r(&seed) % 20);
        } else {
            event_loop_stop_timer(loop, timer);
        }
    }
    int active_count = 0;
    for (int i = 0; i < TIMER_COUNT; i++) active_count += timers[i].is_active;
    while (fired_count < active_count) event_loop_turn(loop);
    for (int i = 0; i < TIMER_COUNT; i++) ck_assert(!timers[i].is_active);
}
END_TEST

static void note_time(void *context) {
    *(int64_t *)context = event_loop_now_us();
}

START_TEST(a_watch_that_backs_off_is_called_again_only_afterwards) {
    static EventLoop *volatile loop;
    loop = event_loop_new();
    int64_t called_us = 0;
    DescriptorWatch watch = {.on_readable = note_time, .context = &called_us};
    BackOff back_off = {0};
    event_loop_watch(loop, &watch, eventfd(1, EFD_CLOEXEC));
    event_loop_back_off(loop, &watch, &back_off);
    event_loop_back_off(loop, &watch, &back_off);
    while (!called_us) event_loop_turn(loop);
    ck_assert_int_ge(called_us, back_off.timer.due_us);
    event_loop_close(loop, &watch);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, a_watch_that_backs_off_is_called_again_only_afterwards);
    tcase_add_test(tests, timers_fire_in_order_however_they_were_moved_and_stopped);
}
