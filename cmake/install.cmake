# `cmake --install` and the packages. The build tree is laid out as an installation, and its files
# find each other by relative paths, so installing is copying.
include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)

# The target cudaway_installed builds the layers, and those of these targets that have a place in an
# installation or are called NAME_package. Each also looks among the libraries of the tarball.
function(cudaway_prepare_installed)
  add_custom_target(cudaway_installed)
  add_dependencies(cudaway_installed cudaway_product)
  foreach(target IN LISTS ARGN)
    get_target_property(type ${target} TYPE)
    set(folder "")
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      get_target_property(folder ${target} LIBRARY_OUTPUT_DIRECTORY)
    elseif(type STREQUAL "EXECUTABLE")
      get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
    endif()
    string(REPLACE ${PROJECT_BINARY_DIR} "" place "${folder}")
    string(REGEX MATCH "^/(bin|lib|python)" place "${place}")
    if(place OR target MATCHES "_package$")
      add_dependencies(cudaway_installed ${target})
    endif()
    if(place)
      file(RELATIVE_PATH bundle ${folder} ${CUDAWAY_LIB_DIR}/cudaway/bundled/lib)
      set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH $ORIGIN/${bundle})
    endif()
  endforeach()
  # An RPATH, unlike a RUNPATH, also serves what LLVM's libraries need in turn.
  foreach(target cudaway-compile cudaway-decode)
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
  endforeach()
endfunction()

if(NOT WIN32)
  cudaway_prepare_installed(${targets})
  configure_file(${templates}/cudaway.pc.in lib/pkgconfig/cudaway.pc @ONLY)
  configure_file(${templates}/CUDAwayConfig.cmake lib/cmake/CUDAway/CUDAwayConfig.cmake COPYONLY)
  write_basic_package_version_file(lib/cmake/CUDAway/CUDAwayConfigVersion.cmake
                                   COMPATIBILITY SameMajorVersion)
  install(CODE "set(build \"${PROJECT_BINARY_DIR}\")\ninclude(\"${templates}/bundle.cmake\")"
          COMPONENT bundled EXCLUDE_FROM_ALL)
endif()

# This one is not optional, so that a tree that was never built fails to install.
install(PROGRAMS $<TARGET_FILE:cudaway> DESTINATION bin)
foreach(folder bin include lib share)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder} DESTINATION . USE_SOURCE_PERMISSIONS OPTIONAL)
endforeach()
install(DIRECTORY docs examples DESTINATION share/doc/cudaway PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md LICENSE DESTINATION share/doc/cudaway)
# Of the libraries that self_contained.cmake puts inside ours.
foreach(package libfmt liblz4 libxxhash libzstd zlib1g)
  file(REAL_PATH /usr/share/doc/${package}-dev/copyright licence)
  install(FILES ${licence} DESTINATION share/doc/cudaway/licences RENAME ${package} OPTIONAL)
endforeach()
install(FILES cmake/toolchains/windows-hip.cmake DESTINATION share/cudaway OPTIONAL)

# Under /usr, Python's packages go where Debian's Python looks for them.
install(CODE "set(build \"${PROJECT_BINARY_DIR}\")" CODE [[
  set(python python)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr/?$")
    set(python lib/python3/dist-packages)
  endif()
  if(EXISTS "${build}/python")
    file(INSTALL "${build}/python/" DESTINATION "${CMAKE_INSTALL_PREFIX}/${python}"
         PATTERN __pycache__ EXCLUDE)
  endif()
]])

set(CPACK_PACKAGE_NAME cudaway)
set(CPACK_PACKAGE_CONTACT "The CUDAway maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs CUDA programs on AMD GPUs and on the CPU")
set(CPACK_PACKAGE_DESCRIPTION "CUDAway replaces NVIDIA's libraries, and compiles each kernel for
the exact processor in the machine.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PROJECT_CONFIG_FILE ${templates}/generators.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_SYSTEM_NAME windows-x86_64)
else()
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_SYSTEM_NAME linux-x86_64)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps may reach LLVM by a link of its -dev package, and then names no package for it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, libomp-22-dev, python3, libopenblas0, libdnnl3 | libdnnl2, libamdhip64-5 | libamdhip64-6 | libamdhip64-7 | hip-runtime-amd")
include(CPack)
