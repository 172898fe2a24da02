set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

arcbatt_library(cluster arcbatt_io arcbatt_engine)
target_link_libraries(arcbatt_cluster PRIVATE MPI::MPI_CXX Threads::Threads ${CMAKE_DL_LIBS})

# The Python module must be able to leave MPI out.
set_source_files_properties(mpi_group.cpp mpi_version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# NCCL is loaded at run time, so its link needs only the CUDA runtime.
# The tests link another in its place, so it stays an object of its own.
set_source_files_properties(nccl_link.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ARCBATT_HAVE_CUDA)
  set_source_files_properties(nccl_link.cpp PROPERTIES COMPILE_DEFINITIONS ARCBATT_NCCL)
  target_link_libraries(arcbatt_cluster PRIVATE CUDA::cudart_static)
endif()
