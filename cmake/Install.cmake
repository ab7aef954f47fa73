include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/skerry)
install(TARGETS skerry_cli)
install(TARGETS skerry EXPORT skerryTargets)
install(DIRECTORY include/skerry TYPE INCLUDE)
install(EXPORT skerryTargets NAMESPACE skerry:: DESTINATION ${package_dir})
write_basic_package_version_file(skerryConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/skerryConfig.cmake cmake/Libraries.cmake ${PROJECT_BINARY_DIR}/skerryConfigVersion.cmake
        DESTINATION ${package_dir})
