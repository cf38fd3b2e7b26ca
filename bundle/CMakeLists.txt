# `cudaway bundle` compiles the loader with each job's own toolchain, so it is installed as source:
# a part of this tree, in lib/cudaway/llama.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     builder/*.py loader/* workflow/* dotnet/*.* cudaway-bundle jobs.toml)
list(APPEND files LICENSE src/abi/amd_gpus.h src/system/gpu_survey.h src/system/linux/gpu_survey.cpp
     src/system/linux/amd_sysfs.h src/system/linux/amd_sysfs.cpp
     src/system/linux/kernel_files.h src/system/linux/kernel_files.cpp)
foreach(file IN LISTS files)
  set(copy ${CUDAWAY_LIB_DIR}/cudaway/llama/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${PROJECT_SOURCE_DIR}/${file} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${file} ${copy})
  list(APPEND copies ${copy})
endforeach()
add_custom_target(bundle_package ALL DEPENDS ${copies})

# What the loader may use, for the check of the layers.
add_library(bundle_loader INTERFACE)
target_link_libraries(bundle_loader INTERFACE cudaway_system)
