# arcbatt_cuda implements kernels/cards.hpp. Only final executables link it, so that tests can link
# arcbatt_cuda_emulated instead. It is an object library, so link order does not matter.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
if(ARCBATT_HAVE_CUDA AND sources)
  add_library(arcbatt_cuda OBJECT ${sources})
  target_link_libraries(arcbatt_cuda PRIVATE CUDA::cudart_static)
  # CMake 3.25 cannot ask nvcc for C++20 itself.
  target_compile_options(arcbatt_cuda PRIVATE -std=c++20 -Xcompiler=-Wall,-Wextra,-Wshadow
    "$<$<BOOL:${ARCBATT_WERROR}>:--Werror=all-warnings;-Xcompiler=-Werror>")
else()
  add_library(arcbatt_cuda OBJECT absent.cpp)
endif()
target_link_libraries(arcbatt_cuda PUBLIC arcbatt_kernels)
