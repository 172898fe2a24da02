if(NOT ARCBATT_PYTHON)
  return()
endif()

# The module's objects again, with the warp emulator for a card.
add_library(python_emulated MODULE $<TARGET_OBJECTS:arcbatt_python>)
get_target_property(suffix arcbatt_python SUFFIX)
set_target_properties(python_emulated PROPERTIES PREFIX "" SUFFIX ${suffix})
target_link_libraries(python_emulated PRIVATE
  nanobind-static arcbatt_jobs arcbatt_cuda_emulated arcbatt_emulator)
arcbatt_python_package(python_emulated ${CMAKE_CURRENT_BINARY_DIR}/emulated)

arcbatt_pytest(python ARCBATT=$<TARGET_FILE:arcbatt> PYTHONPATH=${PROJECT_BINARY_DIR}/python
  EMULATED_PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/emulated OPENBLAS_NUM_THREADS=1)
