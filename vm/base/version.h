/* roe's own version. */
#pragma once

#define ROE_VERSION "0.1.0"
