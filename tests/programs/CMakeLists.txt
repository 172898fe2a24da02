# Random solvers, for the tests of the engine on the CPU and on cards.
add_library(random_programs STATIC random_programs.cpp)
target_link_libraries(random_programs PUBLIC arcbatt_options)
target_compile_options(random_programs PRIVATE -O1)
