// cuDNN's convolutions.
#pragma once

#include "types.h"
