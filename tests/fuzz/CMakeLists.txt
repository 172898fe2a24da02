# Makes NAME_fuzzer from targets/NAME.cpp. Further arguments are linked.
function(arcbatt_fuzzer name)
  add_library(${name}_fuzz_target OBJECT targets/${name}.cpp)
  target_link_libraries(${name}_fuzz_target PUBLIC arcbatt_options ${ARGN})
  if(ARCBATT_FUZZ)
    add_executable(${name}_fuzzer libfuzzer/entry.cpp)
    target_compile_definitions(${name}_fuzzer PRIVATE ARCBATT_FUZZ_TARGET=${name})
    target_link_libraries(${name}_fuzzer PRIVATE ${name}_fuzz_target)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    arcbatt_test_bodies(${name}_fuzz_target)
  endif()
endfunction()

arcbatt_fuzzer(parser arcbatt_lang)
arcbatt_fuzzer(interpreter arcbatt_lang)
arcbatt_fuzzer(python arcbatt_lang)
arcbatt_fuzzer(journal arcbatt_jobs)
find_package(ZLIB REQUIRED)
arcbatt_fuzzer(files arcbatt_io ZLIB::ZLIB)

if(ARCBATT_FUZZ)
  target_link_libraries(journal_fuzzer PRIVATE arcbatt_cuda)
  target_link_libraries(files_fuzzer PRIVATE arcbatt_cuda)
  target_sources(interpreter_fuzzer PRIVATE libfuzzer/solver_mutator.cpp)
  # The mutator's own branches are no coverage.
  set_source_files_properties(libfuzzer/solver_mutator.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
else()
  arcbatt_test(fuzz parser_fuzz_target interpreter_fuzz_target journal_fuzz_target
    files_fuzz_target python_fuzz_target arcbatt_cuda)
endif()
