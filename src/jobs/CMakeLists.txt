arcbatt_library(jobs arcbatt_cluster)
# These need HDF5, which the Python module must be able to leave out.
set_source_files_properties(session.cpp outputs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
