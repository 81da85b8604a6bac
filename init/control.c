#include "init/control.h"

#include "base/file.h"
#include "init/keywords.h"
#include "init/properties.h"
#include "init/services.h"
#include "init/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>

enum { PACKET_BYTES = 8192, REPLY_TIMEOUT_SECONDS = 1, ACCEPT_PAUSE_MS = 20 };

static const Keyword commands[] = {
    {"start", 1, 1, "SERVICE"}, {"stop", 1, 1, "SERVICE"},   {"restart", 1, 1, "SERVICE"},
    {"list", 0, 0, ""},         {"getprop", 0, 1, "[NAME]"}, {"setprop", 2, 2, "NAME VALUE"},
};

static const Keyword *find_command(const char *word) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_equals(commands[i].name, word)) return &commands[i];
    }
    return NULL;
}

bool control_is_command(const char *word) {
    return find_command(word) != NULL;
}

bool control_open(const Init *init, Control *control, Error *error) {
    *control = (Control){.socket = {CONTROL_SOCKET_NAME, SOCK_SEQPACKET, false, 0600, SAME_USER, SAME_GROUP, -1}};
    for (size_t i = 0; i < CONTROL_CLIENT_LIMIT; i++) control->clients[i].descriptor = -1;
    if (!folder_make_with_parents(init->socket_folder, error)) return false;
    SCOPED_ARENA(arena);
    /* Held until init exits. */
    int lock =
        open(arena_format(&arena, "%s/.lock", init->socket_folder), O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock < 0) return error_set_errno(error, "cannot use %s", init->socket_folder);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0)
        return error_set(error, "another roe-init is using %s", init->socket_folder);
    return socket_open(init, &control->socket, error) && fcntl(control->socket.descriptor, F_SETFL, O_NONBLOCK) == 0;
}

int64_t control_fill_polls(const Control *control, struct pollfd polls[CONTROL_POLL_COUNT]) {
    for (size_t i = 0; i < CONTROL_CLIENT_LIMIT; i++)
        polls[i] = (struct pollfd){control->clients[i].descriptor, POLLIN, 0};
    bool is_paused = now_ms() < control->accepts_from_ms;
    polls[CONTROL_CLIENT_LIMIT] = (struct pollfd){is_paused ? -1 : control->socket.descriptor, POLLIN, 0};
    return is_paused ? control->accepts_from_ms : NEVER;
}

static void hang_up(ControlClient *client) {
    file_close(&client->descriptor);
    *client = (ControlClient){.descriptor = -1};
}

static void reply(ControlClient *client, bool is_done, const char *text) {
    setsockopt(client->descriptor, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = REPLY_TIMEOUT_SECONDS},
               sizeof(struct timeval));
    ssize_t sent = send(client->descriptor, &is_done, 1, MSG_NOSIGNAL);
    for (size_t left = strlen(text); sent > 0 && left; text += sent, left -= (size_t)sent) {
        sent = send(client->descriptor, text, MIN(left, PACKET_BYTES), MSG_NOSIGNAL);
    }
    hang_up(client);
}

static void list_services(const Init *init, Buffer *text) {
    VECTOR_FOR_EACH (entry, &init->services) {
        const Service *service = *entry;
        if (!service->name) continue;
        buffer_format(text, "%-24s %-11s", service->name, service_state_name(service->state));
        buffer_format(text, service->pid ? "%d\n" : "-\n", service->pid);
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Property *)left)->name, ((const Property *)right)->name);
}

static void list_properties(Init *init, Buffer *text) {
    if (init->properties.count) qsort(init->properties.items, init->properties.count, sizeof(Property), compare_names);
    VECTOR_FOR_EACH (property, &init->properties) buffer_format(text, "[%s]: [%s]\n", property->name, property->value);
}

static bool obey(Init *init, ControlClient *client, const Texts *words, Buffer *text, Error *error) {
    const Keyword *command = words->count ? find_command(words->items[0]) : NULL;
    if (!command) return error_set(error, "there is no such command");
    if (!keyword_check_count(command, &(Statement){.words = *words}, error)) return false;
    if (text_equals(command->name, "list")) {
        list_services(init, text);
    } else if (text_equals(command->name, "getprop")) {
        if (words->count == 1) list_properties(init, text);
        if (words->count == 2) buffer_format(text, "%s\n", property_get(init, words->items[1]));
    } else if (init->is_shutting_down) {
        return error_set(error, "init is shutting down");
    } else if (text_equals(command->name, "setprop")) {
        return property_set(init, words->items[1], words->items[2], error);
    } else {
        const Service *service = services_find(init, words->items[1], error);
        /* Unlike another service, a person need not keep to its period. */
        bool is_waiting = service && service->state == SERVICE_RESTARTING && text_equals(command->name, "restart");
        if (!services_control(init, is_waiting ? "start" : command->name, words->items[1], error)) return false;
        client->awaited = service;
        client->awaits_start = !text_equals(command->name, "stop");
    }
    return true;
}

static void hear(Init *init, ControlClient *client) {
    char packet[PACKET_BYTES];
    ssize_t size = client->awaited ? 0 : recv(client->descriptor, packet, sizeof packet, MSG_DONTWAIT);
    if (size <= 0 || packet[size - 1]) {
        hang_up(client);
        return;
    }
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(text);
    Texts words = {0};
    for (const char *word = packet; word < packet + size; word += strlen(word) + 1)
        VECTOR_PUSH_IN(&arena, &words, word);
    Error error;
    bool is_done = obey(init, client, &words, &text, &error);
    if (!client->awaited) reply(client, is_done, is_done ? buffer_text(&text) : error.message);
}

static bool is_settled(const Service *service) {
    return service->state != SERVICE_STOPPING && !(service->state == SERVICE_RESTARTING && service->starts_again);
}

/* When there is no room, the client that came first has been silent the longest. */
static void admit(Control *control) {
    int descriptor = accept4(control->socket.descriptor, NULL, NULL, SOCK_CLOEXEC);
    if (descriptor < 0) {
        if (errno != EAGAIN) control->accepts_from_ms = now_ms() + ACCEPT_PAUSE_MS;
        return;
    }
    ControlClient *place = control->clients;
    for (ControlClient *client = control->clients; client < control->clients + CONTROL_CLIENT_LIMIT; client++) {
        if (client->order < place->order) place = client;
    }
    hang_up(place);
    *place = (ControlClient){.descriptor = descriptor, .order = ++control->client_count};
}

void control_serve(Init *init, Control *control, const struct pollfd polls[CONTROL_POLL_COUNT]) {
    for (size_t i = 0; i < CONTROL_CLIENT_LIMIT; i++) {
        ControlClient *client = &control->clients[i];
        if (polls[i].revents) hear(init, client);
        if (!client->awaited || !is_settled(client->awaited)) continue;
        bool has_failed = client->awaits_start && client->awaited->has_failed_to_start;
        reply(client, !has_failed, has_failed ? client->awaited->start_failure.message : "");
    }
    if (polls[CONTROL_CLIENT_LIMIT].revents) admit(control);
}

static bool ask(const Init *init, const Texts *words, Buffer *answer, Error *error) {
    SCOPED_BUFFER(request);
    VECTOR_FOR_EACH (word, words) buffer_append(&request, *word, strlen(*word) + 1);
    if (request.count > PACKET_BYTES) return error_set(error, "a command may have at most %d bytes", PACKET_BYTES);
    AUTO_CLOSE int connection = socket_connect(init->socket_folder, CONTROL_SOCKET_NAME, SOCK_SEQPACKET);
    if (connection < 0) return error_set_errno(error, "cannot reach a roe-init through %s", init->socket_folder);
    if (send(connection, request.items, request.count, MSG_NOSIGNAL) < 0)
        return error_set_errno(error, "cannot send the command");
    char packet[PACKET_BYTES];
    for (ssize_t size; (size = recv(connection, packet, sizeof packet, 0)) > 0;)
        buffer_append(answer, packet, (size_t)size);
    if (!answer->count) return error_set(error, "init gave no answer");
    return answer->items[0] || error_set(error, "%s", buffer_text(answer) + 1);
}

int control_request(const Init *init, const Texts *words) {
    SCOPED_BUFFER(answer);
    Error error;
    if (ask(init, words, &answer, &error)) return !file_write_all(STDOUT_FILENO, answer.items + 1, answer.count - 1);
    init_log(init, LOG_ERR, "%s", error.message);
    return EXIT_FAILURE;
}
