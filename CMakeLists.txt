cmake_minimum_required(VERSION 3.22)
project(skerry VERSION 0.1.0 LANGUAGES CXX)

option(SKERRY_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SKERRY_PYTHON "Build the Python package, for a Python that has nanobind" OFF)
option(SKERRY_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# With no fused multiply-adds, every instruction set rounds alike. The other two flags only free
# sqrt and floor from errno and traps, which lets them onto the vector lanes.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${SKERRY_WERROR}>>:-Werror>")

find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
include(cmake/Libraries.cmake)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(ROBIN_MAP_INCLUDE_DIR tsl/robin_map.h REQUIRED)
find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)

include(cmake/Precompile.cmake)
add_subdirectory(src)
if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()
if(SKERRY_PYTHON)
  add_subdirectory(python)
endif()

if(SKERRY_TESTS)
  include(cmake/Programs.cmake)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
