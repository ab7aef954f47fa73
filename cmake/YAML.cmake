# Debian's libyaml comes with no CMake package.
if(NOT TARGET skerry::yaml)
  find_library(YAML_LIBRARY yaml REQUIRED)
  find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
  add_library(skerry::yaml UNKNOWN IMPORTED)
  set_target_properties(skerry::yaml PROPERTIES IMPORTED_LOCATION ${YAML_LIBRARY}
                                                INTERFACE_INCLUDE_DIRECTORIES ${YAML_INCLUDE_DIR})
endif()
