# The libraries that come with no CMake package, each as skerry::NAME.
function(skerry_import name header)
  if(NOT TARGET skerry::${name})
    string(TOUPPER ${name} prefix)
    find_library(${prefix}_LIBRARY ${name} REQUIRED)
    find_path(${prefix}_INCLUDE_DIR ${header} REQUIRED)
    add_library(skerry::${name} UNKNOWN IMPORTED)
    set_target_properties(skerry::${name} PROPERTIES IMPORTED_LOCATION ${${prefix}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
  endif()
endfunction()

# GMP's C++ classes are all inline but for streams, which skerry does not use, so only the C library
# is linked.
skerry_import(gmp gmpxx.h)
skerry_import(yaml yaml.h)
