// cuDNN's entry points for convolutions.
#include "api/cudnn/handle.h"

namespace cudaway::api::cudnn {

#include "api/cudnn/symbols_convolution.def"

} // namespace cudaway::api::cudnn
