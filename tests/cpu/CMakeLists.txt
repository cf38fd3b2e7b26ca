find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

cudaway_program(cpu_tests waits_test.cu edges_test.cu byte_products_test.cu flushing_test.cu
                joins_test.cu large_shared_test.cu polls_test.cu races_test.cu slots_test.cu
                subnormal_factors_test.cu managed.h -arch=sm_80 -lgtest -lgtest_main)
foreach(unit avx512 avx2 sse)
  cudaway_test_needing(cpu_${unit} ${unit} ${CMAKE_CURRENT_BINARY_DIR}/cpu_tests --gtest_brief=1)
  set_tests_properties(cpu_${unit} PROPERTIES ENVIRONMENT
    "CUDAWAY_DEVICE=cpu;CUDAWAY_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

# These do not depend on how the CPU runs a kernel.
foreach(gpu gfx1010 gfx90a)
  add_test(NAME threads_${gpu} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/cpu_tests --gtest_brief=1
                                       --gtest_filter=Joins.*:LargeShared.*:Matrices.*:NoRace.*:Polls.*:Slots.*)
  set_tests_properties(threads_${gpu} PROPERTIES ENVIRONMENT
    "CUDAWAY_DEVICE=emulated:${gpu};CUDAWAY_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

cudaway_test_needing(cpu_generated_code avx2 ${Python3_EXECUTABLE} -B
                     ${CMAKE_CURRENT_SOURCE_DIR}/generated_code_test.py ${CUDAWAY_BIN_DIR}/cudaway)
