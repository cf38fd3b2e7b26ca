# What depends on the compiler, and so cannot stand in jobs.toml.
include(CheckCCompilerFlag)

# ggml builds either one CPU back end or all variants, of which an old compiler lacks the newest.
if(NEWEST_CPU_FLAG AND NOT DEFINED GGML_CPU_ALL_VARIANTS)
  check_c_compiler_flag(${NEWEST_CPU_FLAG} GGML_CPU_ALL_VARIANTS)
  if(NOT GGML_CPU_ALL_VARIANTS)
    message(STATUS "cudaway: the compiler lacks ${NEWEST_CPU_FLAG}, so the CPU back end has one variant")
  endif()
endif()

if(MINGW)
  # For Windows 8 and later, ggml uses structs that MinGW's headers lack. Older sources set the
  # version themselves, from this variable.
  set(GGML_WIN_VER 0x0601 CACHE STRING "")
  add_compile_definitions(_WIN32_WINNT=${GGML_WIN_VER})
  # Each DLL has its own copy of the runtime, and must not export that.
  add_link_options(-static LINKER:--exclude-libs,ALL)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH and also serves rocBLAS's own needs.
  add_link_options(LINKER:--disable-new-dtags)
endif()

# Makes `variable` an import library for a driver's DLL, from the header that declares its
# functions after `convention`. Then no SDK for Windows is needed.
function(import_dll variable dll header convention)
  file(READ ${header} text)
  string(REGEX MATCHALL "${convention}[ \n]+[A-Za-z0-9]+\\(" names "${text}")
  list(TRANSFORM names REPLACE "${convention}[ \n]+|\\(" "")
  list(JOIN names "\n" names)
  set(stem ${CMAKE_BINARY_DIR}/${variable})
  file(WRITE ${stem}.def "LIBRARY ${dll}\nEXPORTS\n${names}\n")
  execute_process(COMMAND ${CMAKE_DLLTOOL} -d ${stem}.def -l ${stem}.a COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} ${stem}.a CACHE FILEPATH "")
endfunction()

if(MINGW AND GGML_VULKAN AND NOT Vulkan_LIBRARY)
  import_dll(Vulkan_LIBRARY vulkan-1.dll ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h VKAPI_CALL)
endif()
if(MINGW AND GGML_OPENCL AND NOT OpenCL_LIBRARY)
  import_dll(OpenCL_LIBRARY OpenCL.dll ${OpenCL_INCLUDE_DIR}/CL/cl.h CL_API_CALL)
endif()
