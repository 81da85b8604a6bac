/* A connection that libroe opens while it waits for one launch's receipt, and keeps for the next. Making and accepting
 * one would otherwise be a seventh of a short launch. Any threads may share a place for one, without a lock. */
#pragma once

typedef struct SpareConnection SpareConnection;

/* Takes the connection. Does nothing with a negative one. */
void spare_connection_keep(SpareConnection **place, int connection);
/* Empties the place. Returns a connection that is fit for a request, or -1. */
int spare_connection_take(SpareConnection **place);
