// cuDNN's entry points for graphs.
#include "api/cudnn/handle.h"

namespace cudaway::api::cudnn {

#include "api/cudnn/symbols_backend.def"

} // namespace cudaway::api::cudnn
