# What `cudaway bundle build` configures: the libraries of LLAMA_SOURCE, and the loader, all with
# the job's toolchain. It is no part of CUDAway's own build.
cmake_minimum_required(VERSION 3.21)
project(LlamaBundle LANGUAGES C CXX)
include(toolchain.cmake)

# Each library has one plain name, and finds the others beside itself.
set(BUILD_SHARED_LIBS ON)
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(WIN32)
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
  set(CMAKE_SHARED_MODULE_PREFIX "")
elseif(APPLE)
  set(CMAKE_INSTALL_RPATH @loader_path)
else()
  set(CMAKE_INSTALL_RPATH $ORIGIN)
endif()
add_subdirectory(${LLAMA_SOURCE} llama)

set(cudaway ${CMAKE_CURRENT_SOURCE_DIR}/../../src)
add_library(cudaway_llama SHARED amd_cards.cpp api.cpp backends.cpp contents.cpp generator.cpp
            libraries.cpp probe.cpp host_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp)
add_executable(cudaway_llama_program main.c)
set_target_properties(cudaway_llama cudaway_llama_program PROPERTIES OUTPUT_NAME cudaway-llama
                      CXX_VISIBILITY_PRESET hidden)
if(ANDROID)
  # Of an app's files, only those with a library's name can be started.
  set_target_properties(cudaway_llama_program PROPERTIES PREFIX lib SUFFIX -program.so)
elseif(WIN32)
  set_target_properties(cudaway_llama_program PROPERTIES ARCHIVE_OUTPUT_NAME cudaway-llama-program
                        PDB_NAME cudaway-llama-program)
endif()
target_compile_features(cudaway_llama PRIVATE cxx_std_20)
target_compile_options(cudaway_llama PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_compile_options(cudaway_llama_program PRIVATE -Wall -Wextra)
target_compile_definitions(cudaway_llama PRIVATE
  CUDAWAY_LLAMA_SOURCE="${LLAMA_SOURCE_ID}"
  CUDAWAY_LLAMA_PROGRAM="$<TARGET_FILE_NAME:cudaway_llama_program>"
  CUDAWAY_LIBRARY_PREFIX="${CMAKE_SHARED_LIBRARY_PREFIX}"
  CUDAWAY_LIBRARY_SUFFIX="${CMAKE_SHARED_LIBRARY_SUFFIX}"
  CUDAWAY_MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
target_include_directories(cudaway_llama PRIVATE ${cudaway})
target_include_directories(cudaway_llama SYSTEM PRIVATE
  ${LLAMA_SOURCE}/include ${LLAMA_SOURCE}/ggml/include ${LLAMA_SOURCE}/vendor)
target_link_libraries(cudaway_llama PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(cudaway_llama_program PRIVATE cudaway_llama)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(cudaway_llama PRIVATE ${cudaway}/system/linux/amd_sysfs.cpp
                 ${cudaway}/system/linux/gpu_survey.cpp ${cudaway}/system/linux/kernel_files.cpp)
  target_compile_definitions(cudaway_llama PRIVATE CUDAWAY_SURVEYS_GPUS)
endif()

set(parts ggml-base ggml ${GGML_AVAILABLE_BACKENDS} llama cudaway_llama cudaway_llama_program)
# ggml's list is a cached one, and so keeps the names of an earlier configuration.
foreach(part IN LISTS parts)
  if(TARGET ${part})
    list(APPEND built ${part})
  endif()
endforeach()
add_custom_target(bundle DEPENDS ${built})
install(TARGETS ${built} RUNTIME DESTINATION . COMPONENT bundle LIBRARY DESTINATION . COMPONENT bundle
        ARCHIVE DESTINATION lib COMPONENT bundle)
# Their own lists of headers have paths that hold only in their own folders.
set_property(TARGET ${built} PROPERTY PUBLIC_HEADER)
file(GLOB headers ${LLAMA_SOURCE}/include/*.h ${LLAMA_SOURCE}/ggml/include/*.h)
install(FILES cudaway_llama.h ${headers} DESTINATION include COMPONENT bundle)
install(FILES ${LLAMA_SOURCE}/LICENSE DESTINATION licenses RENAME llama.cpp COMPONENT bundle)
install(FILES ../../LICENSE DESTINATION licenses RENAME cudaway-llama COMPONENT bundle)
