# The loader keeps one library of each name, the first that is asked for. Had ours asked for the
# system's libstdc++, a program that brings a newer one, as conda's do, would get the older and fail.
# So what we load into a program needs the C library alone, and holds a hidden copy of all else.

# Debian has no static build of fmt.
add_library(cudaway_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt.cpp)
target_include_directories(cudaway_fmt SYSTEM PUBLIC
                           $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(cudaway_fmt PUBLIC
                           $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)

# A sanitizer replaces parts of the C++ library, which must then be the shared one.
if(WIN32 OR CUDAWAY_SANITIZER)
  add_library(cudaway_self_contained INTERFACE)
else()
  add_library(cudaway_self_contained OBJECT ${CMAKE_CURRENT_LIST_DIR}/unwinder.cpp)
  target_link_options(cudaway_self_contained INTERFACE
                      -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
