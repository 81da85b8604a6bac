/* Recording a run's profile, from which the next app image is made. */
#pragma once

#include "dex/odex.h"

/* `odex` may be NULL. `generation` is that of the image that the run has, or 0. */
void app_recording_start(const Odex *odex, uint32_t generation);
/* What this run does is no guide to others. */
void app_recording_stop(void);
/* The app is trying to define a class of the odex itself. Whether it can depends on when that is loaded. */
void app_recording_note_contested(const char *descriptor);
/* The image that there is could not be used, and the next one could. */
void app_recording_ask_for_image(void);
/* Hands the profile so far to AppRequest.take_profile, if a new image would be notably better for it. The caller does
 * not hold the runtime lock. */
void app_recording_send(bool is_exiting);
