# The command looks for this module at ../lib/skerry from itself, here and once installed.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(NOT MPI_FOUND)
  return()
endif()

include(GNUInstallDirs)
add_library(skerry_mpi MODULE module.cpp)
target_include_directories(skerry_mpi PRIVATE ..)
target_link_libraries(skerry_mpi PRIVATE MPI::MPI_CXX)
set_target_properties(skerry_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/skerry
                                            INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(skerry_cli skerry_mpi)
install(TARGETS skerry_mpi DESTINATION ${CMAKE_INSTALL_BINDIR}/../lib/skerry)
