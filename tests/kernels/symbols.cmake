# Fails if an AVX file of LIBRARY defines a function that the linker could pick for another path.
execute_process(COMMAND ${NM} --print-file-name --defined-only ${LIBRARY}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
foreach(width 2 512)
  string(REGEX MATCHALL "_avx${width}\\.cpp\\.o:[^\n]*" symbols "${listing}")
  if(NOT symbols)
    message(FATAL_ERROR "${LIBRARY} has no avx${width} file")
  endif()
  list(FILTER symbols INCLUDE REGEX " W ")
  list(FILTER symbols EXCLUDE REGEX "Avx${width}|__clang_call_terminate")
  if(symbols)
    message(FATAL_ERROR "Make these ARCBATT_INLINE or templates on the lanes: ${symbols}")
  endif()
endforeach()
