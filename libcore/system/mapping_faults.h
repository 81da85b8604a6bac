/* A mapped file that has been cut short raises SIGBUS. As in HotSpot, Java code goes on without that access, and soon
 * gets an InternalError. Any other SIGBUS goes to the handler that was there before, or ends the process. */
#pragma once

void mapping_faults_catch(void);
