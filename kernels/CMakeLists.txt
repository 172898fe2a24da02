# Adds sources to TARGET. Those named *_avx2.cpp and *_avx512.cpp get their instruction set's flags,
# which isa.cpp checks at run time, and are left out on other processors.
function(arcbatt_isa_sources target)
  set(avx2 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Or a loop over a few vectors becomes a call of memcpy.
    list(APPEND avx2 -fno-tree-loop-distribute-patterns)
  endif()
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  foreach(source ${ARGN})
    if(source MATCHES "_(avx2|avx512)\\.cpp$")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${${CMAKE_MATCH_1}}")
      if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        continue()
      endif()
    endif()
    target_sources(${target} PRIVATE ${source})
  endforeach()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^cuda/")
add_library(arcbatt_kernels STATIC)
arcbatt_isa_sources(arcbatt_kernels ${sources})
target_link_libraries(arcbatt_kernels PUBLIC arcbatt_options)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT ARCBATT_SANITIZE)
  # Only processors from before 2013 take these paths, and they are the slowest to compile.
  set_source_files_properties(cpu/search_portable.cpp cpu/tapes_portable.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

add_subdirectory(cuda)
