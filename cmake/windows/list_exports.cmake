# Writes OUTPUT, a module definition with the functions of OBJECTS that start with PREFIX or __PREFIX,
# but for those in LACKING.
execute_process(COMMAND ${NM} --extern-only --defined-only ${OBJECTS}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T (__)?${PREFIX}[A-Za-z0-9_]*" functions "${symbols}")
list(TRANSFORM functions REPLACE " T " "")
list(REMOVE_ITEM functions "" ${LACKING})
list(JOIN functions "\n" lines)
file(WRITE ${OUTPUT} "EXPORTS\n${lines}\n")
