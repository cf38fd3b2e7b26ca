// cuDNN 9: the legacy calls and the backend graph API.
#pragma once

// Programs test this name to learn whether the header was included.
#define CUDNN_H_

#include "host/dnn/backend.h"
#include "host/dnn/convolution.h"
#include "host/dnn/normalization.h"
#include "host/dnn/operations.h"
#include "host/dnn/sequences.h"
#include "host/dnn/types.h"
