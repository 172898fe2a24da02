# Debian's shared HDF5 loads thirty other libraries, for S3, which takes longer than a small run.
# The archive needs none of them, and FindHDF5 takes the shared library where there is no archive.
option(HDF5_USE_STATIC_LIBRARIES "Link HDF5 statically where its archive is installed" ON)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(TOML11_INCLUDE_DIR toml/parser.hpp REQUIRED)
find_path(FCCP_INCLUDE_DIR libfccp/csv.h REQUIRED)

arcbatt_library(io arcbatt_search arcbatt_explain)
arcbatt_embed(arcbatt_io ${CMAKE_CURRENT_SOURCE_DIR}/examples.jsonl)
target_include_directories(arcbatt_io SYSTEM PRIVATE
  ${HDF5_INCLUDE_DIRS} ${RAPIDJSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${TOML11_INCLUDE_DIR}
  ${FCCP_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})
if(NOT ARCBATT_SANITIZE)
  target_compile_options(arcbatt_io PRIVATE -O2)
endif()
# It reads a few lines once, and optimising toml11 takes long.
set_source_files_properties(settings_file.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# g++ warns, wrongly, of the CSV library's copies once it has inlined them.
set_source_files_properties(submission_csv.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-truncation>)
target_compile_definitions(arcbatt_io PRIVATE ${HDF5_DEFINITIONS})
target_link_libraries(arcbatt_io PRIVATE ${HDF5_LIBRARIES})
target_link_options(arcbatt_io INTERFACE LINKER:--as-needed)
