find_library(CUDAWAY_STATIC_XXHASH NAMES libxxhash.a xxhash REQUIRED)
cudaway_layer(runtime RECURSE USES cudaway_abi cudaway_system cudaway_ptx cudaway_device
              ${CUDAWAY_STATIC_XXHASH})
set_source_files_properties(compilation/shipped_kernels.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDAWAY_VERSION="${PROJECT_VERSION}")
# The core library exports this layer's classes to the shims, and exports.map hides the rest.
set_target_properties(cudaway_runtime PROPERTIES CXX_VISIBILITY_PRESET default)

# The one copy of all state in a process. It is never unloaded, since its threads run on.
add_library(cudaway_core SHARED $<TARGET_OBJECTS:cudaway_runtime>)
target_link_libraries(cudaway_core PRIVATE cudaway_runtime cudaway_self_contained)
if(WIN32)
  cudaway_dll(cudaway_core cudaway)
  target_link_options(cudaway_core PRIVATE LINKER:--export-all-symbols)
  return()
endif()
target_link_options(cudaway_core PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-Bsymbolic,--no-undefined,--as-needed,-z,nodelete)
set_target_properties(cudaway_core PROPERTIES
  OUTPUT_NAME cudaway
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CUDAWAY_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
