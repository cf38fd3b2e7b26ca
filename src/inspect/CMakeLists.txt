find_library(CUDAWAY_STATIC_ZLIB NAMES libz.a z REQUIRED)
cudaway_layer(inspect USES cudaway_system cudaway_ptx cudaway_launcher ${CUDAWAY_STATIC_ZLIB})
target_compile_options(cudaway_inspect PRIVATE -O1)
