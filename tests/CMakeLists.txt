find_package(GTest REQUIRED)
include(GoogleTest)

# Makes the program NAME_test from the current folder's sources. Further arguments are linked.
function(arcbatt_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE arcbatt_options GTest::gtest_main ${ARGN})
  target_compile_definitions(${name}_test PRIVATE
    ARCBATT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    ARCBATT_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
  # Test bodies are not hot, and optimising GoogleTest's macros triples their build time.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()

# Registers each test_*.py of the current folder as NAME.FILE. Further arguments are its
# environment. pytest, h5py, pandas and tables must be installed, as launch/test sees to.
find_package(Python3 COMPONENTS Interpreter)
function(arcbatt_pytest name)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file ${files})
    get_filename_component(stem ${file} NAME_WE)
    add_test(NAME ${name}.${stem} COMMAND ${Python3_EXECUTABLE} -B -m pytest -q ${file})
    # A file whose tests were all skipped shows as skipped.
    set_tests_properties(${name}.${stem} PROPERTIES
      ENVIRONMENT "${ARGN}" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
