// cuDNN's normalizations.
#pragma once

#include "types.h"
