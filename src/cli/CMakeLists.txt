find_package(CLI11 REQUIRED)

# A library, so that the tests can link the same program against emulated CUDA.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(arcbatt_cli STATIC ${sources})
target_link_libraries(arcbatt_cli PUBLIC arcbatt_jobs arcbatt_view PRIVATE CLI11::CLI11)
arcbatt_product_code(arcbatt_cli)
set(cuda "none")
if(ARCBATT_HAVE_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set(cuda "${CUDAToolkit_VERSION}, for ${architectures}; NCCL is loaded at run time")
endif()
configure_file(build_facts.hpp.in build_facts.hpp @ONLY)
set_source_files_properties(version.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
# Nothing here is hot, and optimising CLI11 further takes long.
if(NOT ARCBATT_SANITIZE)
  target_compile_options(arcbatt_cli PRIVATE -O1)
  set_source_files_properties(parse.cpp config.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # Its few calls run once, and CLI11's own code comes optimised from the files above.
  set_source_files_properties(parse_viewing.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

add_executable(arcbatt main.cpp)
target_link_libraries(arcbatt PRIVATE arcbatt_cli arcbatt_cuda)
# Loading the shared C++ library takes over a millisecond. Some systems have no archive of it.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ ARCBATT_HAVE_STATIC_LIBSTDCXX)
if(ARCBATT_HAVE_STATIC_LIBSTDCXX AND NOT ARCBATT_SANITIZE)
  target_link_options(arcbatt PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(arcbatt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS arcbatt)
