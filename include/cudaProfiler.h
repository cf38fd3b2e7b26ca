// The driver's marks between which a profiler records.
#pragma once

#include "cuda.h"

CUDAWAY_C_BEGIN

typedef enum CUoutput_mode_enum { CU_OUT_KEY_VALUE_PAIR = 0, CU_OUT_CSV = 1 } CUoutput_mode;

CUresult cuProfilerInitialize(const char* settings, const char* output, CUoutput_mode mode);
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

CUDAWAY_C_END
