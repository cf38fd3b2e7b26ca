#include "libraries/common/access.cuh"
#include "libraries/dnn/upload.h"

namespace cudaway::libraries::dnn {

CUDAWAY_INLINE void unpack(const Parcel& parcel) {
#pragma nounroll
  for (int index = threadIdx.x; index < parcel.count; index += blockDim.x)
    write(parcel.target, index, parcel.words[index]);
}

CUDAWAY_KERNEL(unpack, Any, 32, Parcel, unpack)

} // namespace cudaway::libraries::dnn
