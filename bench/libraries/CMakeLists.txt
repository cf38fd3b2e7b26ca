add_executable(library_bench main.cpp convolutions.cpp)
target_include_directories(library_bench SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(library_bench PRIVATE cudaway_cudart13 cudaway_cublas13 cudaway_cufft12
                                            cudaway_cudnn9 cudaway_system)
