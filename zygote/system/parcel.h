/* A run request on its way from one supervisor to another: see handover.h. */
#pragma once

#include "base/error.h"
#include "zygote/client.h"

/* Returns a parcel with the client's connection, request and descriptors, or -1. The client keeps its own. */
MUST_CHECK int parcel_pack(const Client *client, Error *error);
/* These two close the parcel. Opening one starts a client, and returns false if it was empty. */
MUST_CHECK bool parcel_open(int parcel, ClientHandlers *handlers, uid_t launcher);
void parcel_refuse(int parcel, const char *cause);
