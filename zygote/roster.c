#include "zygote/roster.h"

#include "base/file.h"
#include "launcher/question.h"
#include "zygote/channel.h"
#include "zygote/system/link.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

void roster_add(Roster *roster, RosterEntry *entry) {
    entry->start_us = event_loop_now_us();
    LIST_INSERT_HEAD(roster, entry, link);
}

void roster_remove(RosterEntry *entry) {
    if (entry->link.le_prev) LIST_REMOVE(entry, link);
}

static bool is_to_be_killed(const RosterEntry *entry, const char *question) {
    const char *pid = text_after(question, QUESTION_KILL_PID), *name = text_after(question, QUESTION_KILL_NAME);
    if (pid) return entry->pid && strtol(pid, NULL, 10) == entry->pid;
    if (!name && entry->is_installed) name = text_after(question, QUESTION_KILL_INSTALLED);
    if (!name && entry->is_zygote) name = text_after(question, QUESTION_KILL_ZYGOTES);
    return name && text_equals(name, entry->name);
}

static void describe(const RosterEntry *entry, Buffer *answer) {
    buffer_append_u32(answer, (uint32_t)entry->pid);
    buffer_append_u32(answer, geteuid());
    buffer_append_u32(answer, entry->launcher);
    buffer_append_u8(answer, entry->is_installed);
    buffer_append_u8(answer, entry->is_zygote);
    buffer_append_u64(answer, (uint64_t)(event_loop_now_us() - entry->start_us) / 1000);
    buffer_append(answer, entry->name, strlen(entry->name) + 1);
}

/* Launching an app that has a uid of its own gives no right to its secrets. */
static void dump_heap_if_asked(const RosterEntry *entry, uid_t asker, const char *question) {
    const char *subject = text_after(question, QUESTION_DUMP_HEAP);
    char *rest;
    if (!subject || entry->is_zygote || !entry->pid || strtol(subject, &rest, 10) != entry->pid || *rest != ' ') return;
    if (asker == 0 || asker == geteuid()) entry->dump_heap(entry->context, asker, rest + 1);
}

void roster_answer(void *roster, uid_t asker, const char *question, Buffer *answer) {
    for (RosterEntry *entry = LIST_FIRST((Roster *)roster), *next; entry; entry = next) {
        next = LIST_NEXT(entry, link);
        if (asker != 0 && asker != entry->launcher) continue;
        dump_heap_if_asked(entry, asker, question);
        if (is_to_be_killed(entry, question)) {
            describe(entry, answer);
            entry->kill(entry->context);
        } else if (entry->pid && text_equals(question, QUESTION_LIST)) {
            describe(entry, answer);
        }
    }
}

static void reply_with_answers(Client *client, Bytes answers, bool is_whole) {
    AUTO_CLOSE int file = memfd_create("answer", MFD_CLOEXEC);
    uint32_t receipt = htole32(WIRE_STATUS_ACCEPTED);
    bool is_sent = file >= 0 && file_write_all(file, answers.bytes, answers.size) &&
                   send_with_descriptors(client->connection.descriptor, &(struct iovec){&receipt, sizeof receipt}, 1,
                                         &file, 1, MSG_DONTWAIT);
    client_reply(client, is_sent && is_whole ? EXIT_SUCCESS : EXIT_ROE_FAILED,
                 !is_sent   ? "the zygote cannot send its answer"
                 : is_whole ? NULL
                            : "part of the zygote did not answer, so some apps may have been missed");
}

void roster_serve(Roster *roster, const ZygoteSetup *setup, Client *client) {
    const char *question = client->request.question;
    if (setup->link) {
        system_link_survey(setup->link, client, question, reply_with_answers);
        return;
    }
    SCOPED_BUFFER(answer);
    roster_answer(roster, geteuid(), question, &answer);
    reply_with_answers(client, buffer_bytes(&answer), true);
}
