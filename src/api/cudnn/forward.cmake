# Writes OUTPUT, assembly in which each function of LIBRARY jumps to its namesake there. A part of
# cuDNN gives its symbols its own version, and must share the descriptors of the whole.
execute_process(COMMAND ${NM} --dynamic --defined-only --format=sysv ${LIBRARY}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\ncudnn[^\n]*" rows "${symbols}")
cmake_path(GET LIBRARY FILENAME version)
set(text ".section .note.GNU-stack, \"\", @progbits\n")
foreach(row IN LISTS rows)
  string(REGEX MATCH "cudnn[A-Za-z0-9_]+" name ${row})
  # `cudaway check` knows a missing function by its section.
  string(REGEX MATCH "\\.[a-z]+$" section ${row})
  string(APPEND text ".section ${section}, \"ax\"\n.symver whole_${name}, ${name}@${version}\n"
         ".globl ${name}\n.type ${name}, @function\n${name}: jmp whole_${name}@PLT\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
