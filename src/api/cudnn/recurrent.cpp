// cuDNN's entry points for dropout, RNNs and CTC.
#include "api/cudnn/handle.h"

namespace cudaway::api::cudnn {

#include "api/cudnn/symbols_sequences.def"

} // namespace cudaway::api::cudnn
