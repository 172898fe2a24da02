# For its Unicode codecs.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)

arcbatt_library(base)
target_include_directories(arcbatt_base SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
