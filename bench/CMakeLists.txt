# A program for each side that bench/run compares. They are clients, and use nothing of src/.
file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp workloads/*.cpp)
add_library(bench_harness STATIC ${harness})
target_include_directories(bench_harness PUBLIC .)

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/sides)
file(GLOB cuda_inputs CONFIGURE_DEPENDS cuda_side.cu kernels/*)

# bench_cuda_side(NAME compiler...): the target and program NAME.
function(bench_cuda_side name)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/sides/${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${ARGN} -std=c++20 -O2 -I${CMAKE_CURRENT_SOURCE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/cuda_side.cu $<TARGET_FILE:bench_harness> -o ${program}
    DEPENDS ${cuda_inputs} bench_harness ${ARGV1}
    VERBATIM)
  add_custom_target(${name} DEPENDS ${program})
endfunction()

bench_cuda_side(bench_cudaway cudaway cc)
get_target_property(cc_files cudaway_cc_files FILES)
add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/sides/bench_cudaway APPEND DEPENDS ${cc_files})
add_dependencies(bench_cudaway cudaway_product)
set_target_properties(bench_cudaway PROPERTIES EXCLUDE_FROM_ALL OFF)

add_test(NAME bench COMMAND ${CMAKE_CURRENT_BINARY_DIR}/sides/bench_cudaway check)
set_tests_properties(bench PROPERTIES ENVIRONMENT
                     "CUDAWAY_DEVICE=cpu;CUDAWAY_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")

find_program(CUDAWAY_NVCC nvcc)
if(CUDAWAY_NVCC)
  bench_cuda_side(bench_nvcc ${CUDAWAY_NVCC})
  add_dependencies(bench_nvcc cudaway_product)
endif()

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  add_executable(bench_opencl opencl_side.cpp)
  target_compile_definitions(bench_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120
                             KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
  target_link_libraries(bench_opencl PRIVATE bench_harness OpenCL::OpenCL)
  set_target_properties(bench_opencl PROPERTIES RUNTIME_OUTPUT_DIRECTORY sides)
endif()

add_executable(bench_hip hip_side.cpp)
target_link_libraries(bench_hip PRIVATE bench_harness cudaway_emulator)
set_target_properties(bench_hip PROPERTIES RUNTIME_OUTPUT_DIRECTORY sides)
