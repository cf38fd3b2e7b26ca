// cuDNN's operations on tensors.
#pragma once

#include "types.h"
