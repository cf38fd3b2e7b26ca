find_library(CUDAWAY_STATIC_LZ4 NAMES liblz4.a lz4 REQUIRED)
find_library(CUDAWAY_STATIC_ZSTD NAMES libzstd.a zstd REQUIRED)
cudaway_layer(ptx RECURSE USES cudaway_support ${CUDAWAY_STATIC_LZ4} ${CUDAWAY_STATIC_ZSTD})
