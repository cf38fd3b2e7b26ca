// CUDA's driver API, as of CUDA 13.0. Link with -lcuda.
#pragma once

// Programs test this name to learn whether the header was included.
#define __cuda_cuda_h__
#define CUDA_VERSION 13000

#include "host/driver/arrays.h"
#include "host/driver/contexts.h"
#include "host/driver/copies.h"
#include "host/driver/deprecated.h"
#include "host/driver/devices.h"
#include "host/driver/graph_nodes.h"
#include "host/driver/graphs.h"
#include "host/driver/launches.h"
#include "host/driver/memory.h"
#include "host/driver/modules.h"
#include "host/driver/pools.h"
#include "host/driver/streams.h"
#include "host/driver/virtual_memory.h"

#ifdef __CUDACC_RTC__
#include <stdint.h> // The declarations above need it, and NVRTC takes it only when asked.
#endif
