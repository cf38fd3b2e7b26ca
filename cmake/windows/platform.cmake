# What every target needs on Windows, and the functions that make its DLLs and programs.
if(NOT MINGW OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "On Windows, CUDAway builds with Clang for MinGW; see docs/windows.md")
endif()
enable_language(RC)

add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)

if(CMAKE_CROSSCOMPILING)
  # The program may bring other versions of MinGW's DLLs, so we need none.
  add_link_options(-static -pthread)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
endif()

# Makes TARGET lib/cudaway/NAME.dll.
function(cudaway_dll target name)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    PREFIX ""
    RUNTIME_OUTPUT_DIRECTORY ${CUDAWAY_LIB_DIR}/cudaway
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

# The DLL that stands for libOUTPUT.so.VERSION, with the symbols that start with PREFIX or __PREFIX.
function(cudaway_shim_dll target output version prefix)
  if(output STREQUAL "cuda")
    cudaway_dll(${target} nvcuda)
  elseif(output STREQUAL "nvidia-ml")
    cudaway_dll(${target} nvml)
  else()
    string(REPLACE . "" version ${version})
    cudaway_dll(${target} ${output}64_${version})
  endif()
  # A DLL's exports cannot be given by pattern, so they are listed from its objects.
  set(objects $<TARGET_OBJECTS:${target}> "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,\\.obj$>")
  set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DPREFIX=${prefix} -DOUTPUT=${list} "-DOBJECTS=${objects}"
            "-DLACKING=${${output}${version}_lacks}" -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_exports.cmake)
  target_link_options(${target} PRIVATE ${list})
endfunction()
