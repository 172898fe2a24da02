arcbatt_test(io arcbatt_io)
target_include_directories(io_test SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
