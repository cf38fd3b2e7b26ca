// cuDNN's backend graph API.
#pragma once

#include "types.h"
