cmake_minimum_required(VERSION 3.22)
# FindHDF5 needs C among the languages.
project(arcbatt VERSION 0.2.0 LANGUAGES C CXX)

option(ARCBATT_TESTS "Build the tests" ON)
option(ARCBATT_PYTHON "Build the Python package, which needs nanobind" OFF)
option(ARCBATT_WERROR "Treat compiler warnings as errors" OFF)
option(ARCBATT_PCH "Precompile the standard headers, which shortens a full build" OFF)
option(ARCBATT_UNITY "Compile many files as one, which shortens a full build and needs Python" OFF)
option(ARCBATT_SANITIZE "Build with ASan, UBSan and the standard library's assertions" OFF)
option(ARCBATT_FUZZ "Build the libFuzzer programs, which needs clang and implies ARCBATT_SANITIZE" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# An installed program finds MPI and HDF5 where it did when it was built.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Where a system's libraries add flags that the precompiled header lacks, it is read as text.
set(CMAKE_PCH_WARN_INVALID OFF)

if(ARCBATT_FUZZ)
  set(ARCBATT_SANITIZE ON)
endif()

include(kernels/cuda/nvcc.cmake)
set(ARCBATT_HAVE_CUDA ${ARCBATT_CUDA})
if(ARCBATT_CUDA)
  enable_language(CUDA)
  # CMake before 3.25.2 does not know this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  find_package(CUDAToolkit REQUIRED)
endif()

# Include paths and warnings, shared by every target.
add_library(arcbatt_options INTERFACE)
target_include_directories(arcbatt_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_options(arcbatt_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;$<$<BOOL:${ARCBATT_WERROR}>:-Werror>>")
# g++ 12 sees overlapping copies in "text" + std::string, where there are none.
target_compile_options(arcbatt_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
if(ARCBATT_PCH AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # With a precompiled <string>, it reports the same copies as overflows.
  target_compile_options(arcbatt_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wno-stringop-overflow;-Wno-array-bounds>")
endif()

if(ARCBATT_UNITY)
  # Each file sees the private names of those before it, and g++ takes it for a header.
  target_compile_options(arcbatt_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wshadow=local;-Wno-subobject-linkage>")
endif()
if(ARCBATT_FUZZ)
  target_compile_options(arcbatt_options INTERFACE -fsanitize=fuzzer-no-link)
else()
  # The Python module links the command's own objects. The second flag keeps functions inlinable,
  # which a shared library's otherwise are not.
  target_compile_options(arcbatt_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-fPIC;-fno-semantic-interposition>"
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fPIC>)
endif()
if(ARCBATT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # With these checks, and with ASan's inlined, the kernels take seven times as long to compile.
  list(APPEND sanitizers -fno-sanitize=pointer-overflow,object-size,vptr)
  target_compile_options(arcbatt_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-g1;-D_GLIBCXX_ASSERTIONS;-DARCBATT_SANITIZE>")
  target_compile_options(arcbatt_options INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function;-mllvm;-asan-instrumentation-with-call-threshold=0>")
  # These two take over a quarter of the time, so code that makes no pointers of bytes goes without.
  target_compile_options(arcbatt_options INTERFACE
    "$<$<BOOL:$<TARGET_PROPERTY:ARCBATT_PLAIN_POINTERS>>:-fno-sanitize=null,alignment>")
  target_link_options(arcbatt_options INTERFACE ${sanitizers})
endif()

# Makes TARGET, whose precompiled header holds the usual standard headers and any further arguments.
function(arcbatt_headers target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_link_libraries(${target} PRIVATE arcbatt_options)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <bit> <chrono> <cmath> <cstdint>
    <functional> <map> <memory> <numeric> <optional> <set> <span> <stdexcept> <string>
    <string_view> <unordered_map> <utility> <vector> ${ARGN})
endfunction()

function(arcbatt_join_sources target)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  get_target_property(sources ${target} SOURCES)
  execute_process(COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/.ci/joining.py ${sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE groups COMMAND_ERROR_IS_FATAL ANY)
  foreach(source group IN ZIP_LISTS sources groups)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP part${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Compiles TARGET with the precompiled header of HEADERS, which must be optimised if TARGET is, and
# with its sources joined. Each happens only under its option.
function(arcbatt_use_headers target headers)
  if(ARCBATT_PCH)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
  if(ARCBATT_UNITY)
    arcbatt_join_sources(${target})
  endif()
endfunction()

arcbatt_headers(standard_headers)
arcbatt_headers(unoptimised_headers)
target_compile_options(unoptimised_headers PRIVATE -O0)

# Compiles TARGET, a library of the product. Under the sanitizers only those that the tests spend
# their time in are optimised, as that makes a build five times as long.
function(arcbatt_product_code target)
  if(ARCBATT_SANITIZE AND NOT ARCBATT_FUZZ AND NOT target MATCHES "_(lang|engine)$")
    target_compile_options(${target} PRIVATE -O0)
    if(NOT target MATCHES "_(base|io|cluster|jobs)$")
      set_target_properties(${target} PROPERTIES ARCBATT_PLAIN_POINTERS ON)
    endif()
    arcbatt_use_headers(${target} unoptimised_headers)
  else()
    if(target MATCHES "_(base|explain|cluster|jobs|report|cli)$" AND NOT ARCBATT_SANITIZE)
      # Nothing in these is hot, and this halves their build.
      target_compile_options(${target} PRIVATE -O1)
    endif()
    arcbatt_use_headers(${target} standard_headers)
  endif()
endfunction()

# Makes the library arcbatt_NAME from the current folder's sources. Further arguments are linked.
function(arcbatt_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(arcbatt_${name} STATIC ${sources})
  target_link_libraries(arcbatt_${name} PUBLIC arcbatt_options ${ARGN})
  arcbatt_product_code(arcbatt_${name})
endfunction()

# Compiles a text file into TARGET: #include "embedded/FILE.inc" is the file as a string literal.
function(arcbatt_embed target file)
  file(READ ${file} text)
  get_filename_component(name ${file} NAME)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc
       CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

foreach(folder kernels src/base src/arc src/learn src/ops src/lang src/explain src/engine
        src/search src/io src/cluster src/jobs src/report src/bench src/cli src/train)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(src/package)
if(ARCBATT_PYTHON)
  add_subdirectory(src/python)
endif()

if(ARCBATT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
