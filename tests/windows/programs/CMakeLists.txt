# The Windows programs that wine_test.py runs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

set(cc ${CUDAWAY_NATIVE_BUILD}/bin/cudaway cc)
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
set(ptx ${PROJECT_BINARY_DIR}/tests/kernels.ptx)
add_custom_command(OUTPUT kernels.obj ${ptx} DEPENDS ${kernels} VERBATIM
  COMMAND ${cc} -c -Xcompiler --target=${CMAKE_CXX_COMPILER_TARGET} ${kernels} -o kernels.obj
  COMMAND ${cc} -ptx ${kernels} -o ${ptx})
add_executable(kernels kernels.obj)
target_link_libraries(kernels PRIVATE cudaway_cudart13)
set_target_properties(kernels PROPERTIES LINKER_LANGUAGE CXX)

add_executable(driver driver.cpp)
target_include_directories(driver PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_executable(product ${PROJECT_SOURCE_DIR}/tests/programs/sources/product.cpp)
target_include_directories(product SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(product PRIVATE cudaway_cublas13 cudaway_cudart13)

add_executable(math math.cpp)
target_include_directories(math SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(math PRIVATE cudaway_cudart13 cudaway_cufft12 cudaway_curand10 cudaway_cusparse12
                                   cudaway_cudnn9)

add_library(decoy SHARED decoy.c)
set_target_properties(decoy PROPERTIES PREFIX "")

add_executable(relay relay.cpp)
target_link_libraries(relay PRIVATE cudaway_system)

file(READ ${PROJECT_SOURCE_DIR}/src/device/gpu/functions.def common)
file(READ ${PROJECT_SOURCE_DIR}/src/device/gpu/hip_interface.h own)
string(REGEX MATCHALL "hip[A-Z][A-Za-z0-9]+" functions "${common}${own}")
list(TRANSFORM functions APPEND =succeed)
list(TRANSFORM functions REPLACE "(GetDeviceCount|GetName|R0600)=succeed" "\\1")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT hip.def CONTENT "EXPORTS\n${functions}\n")
add_library(amdhip64_6 SHARED hip.cpp ${CMAKE_CURRENT_BINARY_DIR}/hip.def)
target_link_libraries(amdhip64_6 PRIVATE cudaway_abi)
set_target_properties(amdhip64_6 PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/hip)
