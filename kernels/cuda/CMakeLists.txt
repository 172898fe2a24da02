# arcbatt_cuda implements kernels/cards.hpp. Only final executables link it, so that tests can link
# arcbatt_cuda_emulated instead. It is an object library, so link order does not matter.
if(ARCBATT_HAVE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS *.cu)
  add_library(arcbatt_cuda OBJECT ${sources})
  target_link_libraries(arcbatt_cuda PRIVATE CUDA::cudart_static)
  set_property(TARGET arcbatt_cuda PROPERTY CUDA_STANDARD 20)
  # The tape kernel takes half a minute for each architecture, so they are compiled side by side.
  target_compile_options(arcbatt_cuda PRIVATE --threads=0 -Wno-deprecated-gpu-targets
    -Xcompiler=-Wall,-Wextra,-Wshadow
    "$<$<BOOL:${ARCBATT_WERROR}>:--Werror=all-warnings;-Xcompiler=-Werror>")
else()
  add_library(arcbatt_cuda OBJECT absent.cpp)
endif()
target_link_libraries(arcbatt_cuda PUBLIC arcbatt_kernels)
