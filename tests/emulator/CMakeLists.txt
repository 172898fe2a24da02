file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_library(arcbatt_emulator STATIC ${sources})
target_include_directories(arcbatt_emulator PUBLIC include)
target_link_libraries(arcbatt_emulator PUBLIC arcbatt_options)

# For code with collectives. The emulator knows a call site by its address, so the compiler must
# neither copy a call into both arms of a lane's own branch nor merge two calls. -Og is -O1
# without the passes that do.
add_library(arcbatt_warp_code INTERFACE)
target_link_libraries(arcbatt_warp_code INTERFACE arcbatt_emulator)
target_compile_options(arcbatt_warp_code INTERFACE $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)

# The very sources of arcbatt_cuda, each included by a C++ file.
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cuda/*.cu)
add_library(arcbatt_cuda_emulated OBJECT)
foreach(kernel ${kernels})
  get_filename_component(name ${kernel} NAME)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include \"kernels/cuda/${name}\"  // NOLINT\n")
  target_sources(arcbatt_cuda_emulated PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()
target_link_libraries(arcbatt_cuda_emulated PUBLIC arcbatt_kernels PRIVATE arcbatt_warp_code)

arcbatt_test(emulator arcbatt_emulator)
