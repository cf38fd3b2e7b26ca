# NVIDIA splits cuDNN into parts, which programs link beside it or in its place.
function(cudaway_cudnn_parts version)
  set(whole cudaway_cudnn${version})
  set(jumps ${CMAKE_CURRENT_BINARY_DIR}/${whole}_jumps)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/forward.cmake)
  add_custom_command(OUTPUT ${jumps}.o VERBATIM DEPENDS ${whole} ${script}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:${whole}> -DOUTPUT=${jumps}.s
            -P ${script}
    COMMAND ${CMAKE_CXX_COMPILER} -c ${jumps}.s -o ${jumps}.o)
  add_custom_target(${whole}_jumps DEPENDS ${jumps}.o)
  foreach(part IN LISTS cudnn${version}_parts cudnn${version}_empty_parts)
    set(prefix cudnn)
    if(part IN_LIST cudnn${version}_empty_parts)
      set(prefix nothing)
    endif()
    cudaway_shim(${whole}_${part} cudnn_${part} ${version} ${prefix} libcudnn_${part}.so.${version}
                 ${jumps}.o)
    target_link_libraries(${whole}_${part} PRIVATE ${whole})
    set_target_properties(${whole}_${part} PROPERTIES LINKER_LANGUAGE CXX)
    add_dependencies(${whole}_${part} ${whole}_jumps)
    if(version EQUAL 9)
      cudaway_link_name(${whole}_${part} cudnn_${part})
    endif()
  endforeach()
endfunction()
