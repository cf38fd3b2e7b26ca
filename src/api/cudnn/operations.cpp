// cuDNN's entry points for operations on tensors.
#include "api/cudnn/handle.h"

namespace cudaway::api::cudnn {

#include "api/cudnn/symbols_operations.def"

} // namespace cudaway::api::cudnn
