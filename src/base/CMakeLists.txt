# For its Unicode codecs.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_package(ZLIB REQUIRED)

arcbatt_library(base)
target_include_directories(arcbatt_base SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})
target_link_libraries(arcbatt_base PRIVATE ${ZLIB_LIBRARIES})
