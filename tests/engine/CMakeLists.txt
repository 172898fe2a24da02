arcbatt_test(engine arcbatt_engine arcbatt_io arcbatt_cuda)
# These run once for each of many random programs.
set_source_files_properties(random_programs.cpp PROPERTIES COMPILE_OPTIONS -O1)
