cudaway_unit_tests(api cudaway_cuda cudaway_cudart13 cudaway_cupti13 cudaway_nvrtc13 cudaway_nvjitlink13 cudaway_system)
target_include_directories(api_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_dependencies(api_tests cudaway-compile cudaway_cudart11 cudaway_cudart12 cudaway_nvml
                 cudaway_cufile0 cudaway_cusolver11 cudaway_cusolver12 cudaway_cusparselt0 cudaway_nccl2)

add_subdirectory(gpus)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
cudaway_test_needing(toolkit all ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/toolkit_test.py)
set_tests_properties(toolkit PROPERTIES
  ENVIRONMENT "CUDAWAY_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
