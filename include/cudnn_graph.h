// Programs include cuDNN by this name too.
#pragma once

#include "cudnn.h"
