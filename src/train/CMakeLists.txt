# What launch/train runs. Only the tests' build makes it by default.
add_executable(record record.cpp)
set_target_properties(record PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${ARCBATT_TESTS}>>)
target_link_libraries(record PRIVATE arcbatt_io arcbatt_cuda)
