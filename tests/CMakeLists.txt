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

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
