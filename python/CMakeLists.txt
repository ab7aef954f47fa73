find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 CONFIG REQUIRED)

# With nanobind's back end as a package of its own, one binary serves every Python from 3.11 on.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11 NOMINSIZE NOSTRIP
                    NB_SUPPRESS_WARNINGS ${sources})
target_compile_definitions(_core PRIVATE SKERRY_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE skerry_present)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
skerry_precompile(_core <nanobind/nanobind.h>)

if(SKBUILD)
  include(../cmake/Wheel.cmake)
  return()
endif()

# build/python holds the package as it would be installed.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY skerry)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} skerry/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/skerry)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_CURRENT_BINARY_DIR}/skerry/bin SYMBOLIC)
