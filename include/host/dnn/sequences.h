// cuDNN's dropout, recurrent networks and CTC loss.
#pragma once

#include "types.h"
