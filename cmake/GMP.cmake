# GMP comes with no CMake package. Its C++ classes are all inline but for streams, which skerry does
# not use, so only the C library is linked.
if(NOT TARGET skerry::gmp)
  find_library(GMP_LIBRARY gmp REQUIRED)
  find_path(GMP_INCLUDE_DIR gmpxx.h REQUIRED)
  add_library(skerry::gmp UNKNOWN IMPORTED)
  set_target_properties(skerry::gmp PROPERTIES IMPORTED_LOCATION ${GMP_LIBRARY}
                                               INTERFACE_INCLUDE_DIRECTORIES ${GMP_INCLUDE_DIR})
endif()
