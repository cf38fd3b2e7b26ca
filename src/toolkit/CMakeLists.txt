# What stands in for the rest of NVIDIA's toolkit: its folder, its run-time compiler and linker, and
# the passes that Clang lacks.
if(WIN32)
  return()
endif()
set(parts ${CUDAWAY_LIB_DIR}/cudaway)

add_library(cudaway_plugin MODULE plugin/plugin.cpp plugin/passes.cpp)
target_include_directories(cudaway_plugin PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cudaway_plugin PRIVATE cudaway_llvm)
target_compile_options(cudaway_plugin PRIVATE -O1)
set_target_properties(cudaway_plugin PROPERTIES OUTPUT_NAME cudaway-clang LIBRARY_OUTPUT_DIRECTORY ${parts})
add_dependencies(cudaway_cc_files cudaway_plugin)

set(CMAKE_CXX_VISIBILITY_PRESET default)
cudaway_layer(toolkit USES cudaway_cc cudaway_inspect cudaway_ptx)
target_include_directories(cudaway_toolkit INTERFACE ${PROJECT_SOURCE_DIR}/include)
add_library(cudaway_jit OBJECT jit/clang.cpp jit/options.cpp jit/program.cpp)
target_link_libraries(cudaway_jit PRIVATE cudaway_toolkit)

# Programs call nvJitLink's functions by names that hold the minor version of their toolkit.
file(STRINGS ${PROJECT_SOURCE_DIR}/include/nvJitLink.h declarations REGEX "^nvJitLinkResult")
string(REGEX MATCHALL "nvJitLink[A-Za-z]+\\(" linker_functions "${declarations}")
list(TRANSFORM linker_functions REPLACE "\\($" "")

foreach(version 12.9 13.0)
  string(REPLACE . ";" numbers ${version})
  list(POP_FRONT numbers major minor)
  cudaway_shim(cudaway_nvrtc${major} nvrtc ${major} nvrtc libnvrtc.so.${major}
               jit/nvidia.cpp jit/nvrtc.cpp $<TARGET_OBJECTS:cudaway_jit>)
  cudaway_shim(cudaway_nvjitlink${major} nvJitLink ${major} nvJitLink libnvJitLink.so.${major}
               jit/nvjitlink.cpp)
  foreach(target cudaway_nvrtc${major} cudaway_nvjitlink${major})
    target_link_libraries(${target} PRIVATE cudaway_toolkit)
    target_compile_definitions(${target} PRIVATE CUDAWAY_MAJOR_VERSION=${major} CUDAWAY_MINOR_VERSION=${minor})
  endforeach()
  foreach(function IN LISTS linker_functions)
    foreach(release RANGE 9)
      target_link_options(cudaway_nvjitlink${major} PRIVATE
                          LINKER:--defsym=__${function}_${major}_${release}=${function})
    endforeach()
  endforeach()
endforeach()
cudaway_link_name(cudaway_nvrtc13 nvrtc)
cudaway_link_name(cudaway_nvjitlink13 nvJitLink)

include(home.cmake)
include(hip_names.cmake)
