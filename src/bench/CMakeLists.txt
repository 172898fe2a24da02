# `arcbatt bench`. launch/bench runs scripts/, some of which need the two programs below.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(arcbatt_bench STATIC ${sources})
target_link_libraries(arcbatt_bench PUBLIC arcbatt_report)
arcbatt_product_code(arcbatt_bench)
if(NOT ARCBATT_TESTS)
  return()
endif()

add_executable(peers programs/peers.cpp programs/flood_fill.cpp)
target_link_libraries(peers PRIVATE arcbatt_io arcbatt_cuda)
# The peer may use all that this processor has, as the kernels do.
set_source_files_properties(programs/flood_fill.cpp PROPERTIES COMPILE_OPTIONS -march=native)

add_library(simulation OBJECT programs/simulation.cpp programs/recorded_jobs.cpp)
target_link_libraries(simulation PUBLIC arcbatt_jobs)
add_executable(replay programs/replay.cpp)
target_link_libraries(replay PRIVATE simulation arcbatt_cuda)
