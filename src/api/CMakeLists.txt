# What the libraries share. Each has a copy, since it holds no state.
add_subdirectory(common)

# cudaway_shim(NAME OUTPUT VERSION PREFIX SYMBOL_VERSION source...)
# lib/cudaway/libOUTPUT.so.VERSION, which exports the symbols that start with PREFIX or __PREFIX,
# but for those in the list OUTPUTVERSION_lacks.
function(cudaway_shim name output version prefix symbol_version)
  add_library(${name} SHARED ${ARGN})
  target_link_libraries(${name} PRIVATE cudaway_api cudaway_self_contained)
  if(WIN32)
    cudaway_shim_dll(${name} ${output} ${version} ${prefix})
    return()
  endif()
  set(map ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  set(hidden ${${output}${version}_lacks} *)
  file(CONFIGURE OUTPUT ${map}
       CONTENT "${symbol_version} { global: ${prefix}*; __${prefix}*; local: ${hidden}; };\n")
  # Programs keep pointers to our functions, so a shim is never unloaded.
  target_link_options(${name} PRIVATE LINKER:--version-script=${map},-soname,lib${output}.so.${version}
                                      LINKER:-Bsymbolic,--no-undefined,--as-needed,-z,nodelete)
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME ${output}
    SUFFIX .so.${version}
    NO_SONAME ON
    LIBRARY_OUTPUT_DIRECTORY ${CUDAWAY_LIB_DIR}/cudaway
    LINK_DEPENDS ${map})
endfunction()

# The name that -lOUTPUT finds.
function(cudaway_link_name name output)
  if(WIN32)
    return()
  endif()
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:${name}> lib${output}.so
    WORKING_DIRECTORY ${CUDAWAY_LIB_DIR}/cudaway)
endfunction()

# The version scripts do the hiding: a hidden parameter type would hide its entry point too.
set(CMAKE_CXX_VISIBILITY_PRESET default)

include(placeholders.cmake)
if(NOT WIN32)
  include(cupti/versions.cmake)
endif()

cudaway_shim(cudaway_cuda cuda 1 cu "" cuda/library.cpp cuda/procedures.cpp)
cudaway_link_name(cudaway_cuda cuda)

cudaway_shim(cudaway_nvml nvidia-ml 1 nvml "" nvml/library.cpp)
cudaway_link_name(cudaway_nvml nvidia-ml)

add_library(cudaway_cudart OBJECT cudart/library.cpp)
target_link_libraries(cudaway_cudart PRIVATE cudaway_api)
foreach(version 11 12 13)
  string(REPLACE 11 11.0 suffix ${version})
  cudaway_shim(cudaway_cudart${version} cudart ${suffix} cuda libcudart.so.${suffix}
               cudart/version_${version}.cpp $<TARGET_OBJECTS:cudaway_cudart>)
endforeach()
cudaway_link_name(cudaway_cudart13 cudart)

# cudaway_math_shim(OUTPUT VERSION...): a math library from the sources in OUTPUT/, in each version.
# Its entry points only check arguments, so a quick build matters more than quick code.
function(cudaway_math_shim output)
  string(TOLOWER ${output} name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(cudaway_${name} OBJECT ${sources})
  target_link_libraries(cudaway_${name} PUBLIC cudaway_api cudaway_libraries)
  target_compile_options(cudaway_${name} PRIVATE -O1 -fno-inline-functions)
  foreach(version IN LISTS ARGN)
    set(shim cudaway_${name}${version})
    cudaway_shim(${shim} ${output} ${version} ${output} lib${output}.so.${version} math/version.cpp
                 $<TARGET_OBJECTS:cudaway_${name}>)
    target_compile_definitions(${shim} PRIVATE CUDAWAY_LIBRARY="${output}" CUDAWAY_MAJOR=${version})
    target_link_libraries(${shim} PRIVATE cudaway_${name})
    add_dependencies(${shim} cudaway_library_kernels)
  endforeach()
  cudaway_link_name(${shim} ${output})
endfunction()

cudaway_math_shim(cublas 11 12 13)
cudaway_math_shim(cublasLt 11 12 13)
cudaway_math_shim(cufft 10 11 12)
cudaway_math_shim(curand 10)
cudaway_math_shim(cusparse 12)

include(cudnn/versions.cmake)
cudaway_math_shim(cudnn 8 9)
if(NOT WIN32)
  include(cudnn/parts.cmake)
  cudaway_cudnn_parts(8)
  cudaway_cudnn_parts(9)
endif()
