set(emulator_dir ${CUDAWAY_LIB_DIR}/cudaway/emulator)

# A build with a sanitizer borrows it.
if(NOT TARGET cudaway-decode)
  add_executable(cudaway-decode decoder/description.cpp decoder/disassembly.cpp decoder/main.cpp)
  target_include_directories(cudaway-decode PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(cudaway-decode PRIVATE -O0)
  target_link_libraries(cudaway-decode PRIVATE cudaway_llvm cudaway_support cudaway_system)
  set_target_properties(cudaway-decode PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${emulator_dir})
endif()

file(GLOB sources CONFIGURE_DEPENDS hip/*.cpp instructions/*.cpp loader/*.cpp machine/*.cpp)
add_library(cudaway_emulator SHARED ${sources})
target_include_directories(cudaway_emulator PRIVATE ${PROJECT_SOURCE_DIR})
# Each instruction rounds by itself, so the compiler must not fuse what the source keeps apart.
target_compile_options(cudaway_emulator PRIVATE -ffp-contract=off -fno-math-errno)
target_precompile_headers(cudaway_emulator PRIVATE
  <algorithm> <cmath> <condition_variable> <fmt/core.h> <functional> <map> <memory> <span> <vector>)
target_link_libraries(cudaway_emulator PRIVATE cudaway_abi cudaway_support cudaway_system
                      cudaway_self_contained)
target_link_options(cudaway_emulator PRIVATE
  LINKER:--no-undefined,--as-needed,-Bsymbolic,--exclude-libs,ALL,-z,nodelete)
set_target_properties(cudaway_emulator PROPERTIES
  OUTPUT_NAME amdhip64 LIBRARY_OUTPUT_DIRECTORY ${emulator_dir})
add_dependencies(cudaway_emulator cudaway-decode)
