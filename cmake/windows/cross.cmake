# The libraries that Debian lacks for MinGW. LLVM is one too, so such a build has no compiler.

# GCC built Debian's libstdc++ for MinGW, whose thread-local variables we share.
add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-femulated-tls>)

# These headers suit any system, but the folder that holds them does not.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
foreach(name boost elf.h fmt kissfft nlohmann Random123 xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${borrowed}/${name} SYMBOLIC)
endforeach()
file(CONFIGURE OUTPUT ${borrowed}/bits/auxv.h CONTENT "// elf.h wants it, and we do not.\n")
include_directories(SYSTEM ${borrowed})

add_library(fmt::fmt INTERFACE IMPORTED)

add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)

add_library(xxhash INTERFACE)
target_compile_definitions(xxhash INTERFACE XXH_INLINE_ALL)
set(CUDAWAY_STATIC_XXHASH xxhash)

# Debian has neither zstd nor LZ4 for MinGW. Their Python packages hold the C sources.
set(fetched ${PROJECT_BINARY_DIR}/fetched)
set(pins ${CMAKE_CURRENT_LIST_DIR}/sources.txt)
if(${pins} IS_NEWER_THAN ${fetched}/complete)
  file(REMOVE_RECURSE ${fetched})
  find_package(Python3 REQUIRED)
  message(STATUS "Fetching the sources of zstd and LZ4 with pip")
  execute_process(COMMAND ${Python3_EXECUTABLE} -m pip download --quiet --no-deps --requirement ${pins}
                          --dest ${fetched} COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB archives ${fetched}/*.tar.gz)
  foreach(archive IN LISTS archives)
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${fetched})
  endforeach()
  file(TOUCH ${fetched}/complete)
endif()

file(GLOB zstd ${fetched}/zstd-*/zstd/lib)
file(GLOB sources ${zstd}/common/*.c ${zstd}/decompress/*.c)
add_library(zstd STATIC ${sources})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)
target_include_directories(zstd SYSTEM INTERFACE ${zstd})
set(CUDAWAY_STATIC_ZSTD zstd)

file(GLOB lz4 ${fetched}/lz4-*/lz4libs)
add_library(lz4 STATIC ${lz4}/lz4.c)
file(CREATE_LINK ${lz4}/lz4.h ${borrowed}/lz4.h SYMBOLIC)
set(CUDAWAY_STATIC_LZ4 lz4)

set_target_properties(zstd lz4 PROPERTIES COMPILE_OPTIONS -w)

# It compiles the CUDA sources.
set(CUDAWAY_NATIVE_BUILD ${PROJECT_SOURCE_DIR}/build CACHE PATH "A build of these sources for Linux")
if(NOT EXISTS ${CUDAWAY_NATIVE_BUILD}/bin/cudaway)
  message(FATAL_ERROR "${CUDAWAY_NATIVE_BUILD} is not built; run make, or set CUDAWAY_NATIVE_BUILD")
endif()

# For a build that is only to be tested: no optimisation, and one precompiled header for all.
option(CUDAWAY_QUICK "Build fast, to run slowly" OFF)
function(cudaway_hasten)
  file(STRINGS ${PROJECT_BINARY_DIR}/targets.txt rows REGEX "\t")
  list(TRANSFORM rows REPLACE "\t.*" "")
  foreach(target IN LISTS rows)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC|SHARED|OBJECT)_LIBRARY|EXECUTABLE$" AND NOT target STREQUAL "cudaway_support")
      target_compile_options(${target} PRIVATE -O0)
      target_precompile_headers(${target} REUSE_FROM cudaway_support)
    endif()
  endforeach()
  target_precompile_headers(cudaway_support PRIVATE
    <algorithm> <atomic> <chrono> <filesystem> <fmt/format.h> <functional> <map> <memory> <mutex>
    <optional> <set> <shared_mutex> <span> <thread> <unordered_map> <variant> <vector>)
endfunction()
if(CUDAWAY_QUICK)
  set(CMAKE_C_FLAGS_RELEASE -DNDEBUG)
  set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
  cmake_language(DEFER CALL cudaway_hasten)
endif()
