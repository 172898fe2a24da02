# The package is put together in BUILD/python, which serves as PYTHONPATH.
if(Python3_EXECUTABLE AND NOT Python_EXECUTABLE)
  set(Python_EXECUTABLE ${Python3_EXECUTABLE})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "ARCBATT_PYTHON needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind 3 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
file(GLOB scripts CONFIGURE_DEPENDS arcbatt/*.py arcbatt/*.pyi arcbatt/py.typed)

# Puts the module TARGET, and links to the package's other files, in FOLDER/arcbatt.
function(arcbatt_python_package target folder)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${folder}/arcbatt)
  # The engine's symbols stay private, so they clash with no other module's and are called directly.
  file(CONFIGURE OUTPUT ${folder}/exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${folder}/exports.map)
  file(MAKE_DIRECTORY ${folder}/arcbatt)
  get_directory_property(files DIRECTORY ${PROJECT_SOURCE_DIR}/src/python DEFINITION scripts)
  foreach(file ${files})
    get_filename_component(name ${file} NAME)
    file(CREATE_LINK ${file} ${folder}/arcbatt/${name} SYMBOLIC)
  endforeach()
endfunction()

# It never joins other ranks, so the linker leaves MPI out.
nanobind_add_module(arcbatt_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
if(ARCBATT_UNITY)
  set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
target_link_libraries(arcbatt_python PRIVATE arcbatt_jobs arcbatt_cuda)
set_source_files_properties(core/module.cpp PROPERTIES
  COMPILE_DEFINITIONS ARCBATT_VERSION="${PROJECT_VERSION}")
arcbatt_python_package(arcbatt_python ${PROJECT_BINARY_DIR}/python)

# The wheel's command is the program itself, so it starts no Python and runs under mpirun.
if(SKBUILD)
  install(TARGETS arcbatt_python DESTINATION arcbatt COMPONENT wheel)
  install(TARGETS arcbatt DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
