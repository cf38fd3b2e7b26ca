# Its file has another name than its soname, so that no search finds it for a program.
set(versions ${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
add_library(cudaway_serial_openmp MODULE main.cpp)
target_compile_options(cudaway_serial_openmp PRIVATE -fno-sanitize=all)
target_link_options(cudaway_serial_openmp PRIVATE
  -nostdlib -fno-sanitize=all LINKER:-soname,libgomp.so.1,--version-script=${versions})
set_target_properties(cudaway_serial_openmp PROPERTIES LINK_DEPENDS ${versions}
  OUTPUT_NAME cudaway-serial-openmp LIBRARY_OUTPUT_DIRECTORY ${CUDAWAY_LIB_DIR}/cudaway)
