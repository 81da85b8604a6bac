/* A connection that libroe opens while it waits for one launch's receipt, and keeps for the next. Making and accepting
 * one would otherwise be a seventh of a short launch. Any threads may share a place for one, without a lock. */
#pragma once

typedef struct SpareConnection SpareConnection;

/* Puts a new one in the place, if that can be had without waiting. */
void spare_connection_open(SpareConnection **place, const char *socket);
/* Empties the place. Returns a connection that is fit for a request, or -1. */
int spare_connection_take(SpareConnection **place);
