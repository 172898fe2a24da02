# What `cmake --install` gives a C++ user: libarcbatt.a, its headers, and find_package(arcbatt).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(arcbatt_archive STATIC)
set_target_properties(arcbatt_archive PROPERTIES
  OUTPUT_NAME arcbatt EXPORT_NAME arcbatt LINKER_LANGUAGE CXX)
target_compile_features(arcbatt_archive INTERFACE cxx_std_20)
target_include_directories(arcbatt_archive INTERFACE
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/arcbatt>)

foreach(part kernels cuda base arc ops lang explain learn engine search io)
  target_sources(arcbatt_archive PRIVATE $<TARGET_OBJECTS:arcbatt_${part}>)
  add_dependencies(arcbatt_archive arcbatt_${part})
  get_target_property(links arcbatt_${part} LINK_LIBRARIES)
  list(FILTER links EXCLUDE REGEX "^arcbatt_")
  target_link_libraries(arcbatt_archive PRIVATE ${links})
endforeach()
target_link_options(arcbatt_archive INTERFACE LINKER:--as-needed)
# A build of the program alone can be installed too.
add_dependencies(arcbatt arcbatt_archive)

install(TARGETS arcbatt_archive EXPORT arcbatt)
foreach(folder kernels src/base src/arc src/ops src/lang src/explain src/learn src/engine
        src/search src/io)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/arcbatt
    FILES_MATCHING PATTERN *.hpp PATTERN *.def PATTERN cuda EXCLUDE)
endforeach()

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/arcbatt)
install(EXPORT arcbatt NAMESPACE arcbatt:: FILE arcbatt-targets.cmake DESTINATION ${destination})
configure_package_config_file(arcbatt-config.cmake.in arcbatt-config.cmake
  INSTALL_DESTINATION ${destination})
write_basic_package_version_file(arcbatt-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/arcbatt-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/arcbatt-config-version.cmake DESTINATION ${destination})
