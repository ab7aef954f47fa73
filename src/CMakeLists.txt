# What the library's own sources need, and its users do not.
add_library(skerry_internal INTERFACE)
target_include_directories(skerry_internal INTERFACE . ../include)
target_include_directories(skerry_internal SYSTEM INTERFACE ${TOML_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR}
                                                            ${XBYAK_INCLUDE_DIR} ${ROBIN_MAP_INCLUDE_DIR})
target_link_libraries(skerry_internal INTERFACE Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json)

# NVRTC compiles these headers at run time, from copies inside the library.
file(GLOB embedded CONFIGURE_DEPENDS ../include/skerry/kernel/*.hpp ../include/skerry/cuda/*)
list(FILTER embedded EXCLUDE REGEX "/lambda_[^/]*$")
add_custom_command(
  OUTPUT embedded_headers.cpp
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${embedded}" -DOUTPUT=embedded_headers.cpp -P
          ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded} ../cmake/Embed.cmake
  VERBATIM)
set_source_files_properties(embedded_headers.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

file(GLOB sources CONFIGURE_DEPENDS
     algorithms/*.cpp cpu/*.cpp cuda/*.cpp engine/*.cpp formula/*.cpp fronts/*.cpp io/*.cpp
     kubernetes/*.cpp nash/*.cpp optimize/*.cpp place/*.cpp place/services/*.cpp proof/*.cpp
     shrink/*.cpp sweep/*.cpp)
file(GLOB finite_sources CONFIGURE_DEPENDS finite/*.cpp)
set_source_files_properties(finite/vectors.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
add_library(skerry STATIC ${sources} ${finite_sources} embedded_headers.cpp)
add_library(skerry::skerry ALIAS skerry)
target_compile_features(skerry PUBLIC cxx_std_20)
# The standard is spelt out because Debian 12's CMake does not know that nvcc has C++20.
set(nvcc_options -std=c++20 --extended-lambda --expt-relaxed-constexpr)
target_compile_options(skerry INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${nvcc_options}>")
target_include_directories(skerry PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:include>)
target_link_libraries(skerry PRIVATE $<BUILD_INTERFACE:skerry_internal> fmt::fmt TBB::tbb
                                     skerry::gmp simdjson::simdjson skerry::yaml ${CMAKE_DL_LIBS})
skerry_precompile(skerry <Eigen/Core>)

file(GLOB lane_sources CONFIGURE_DEPENDS cpu/lanes/*.cpp)
function(skerry_add_isa isa)
  add_library(skerry_${isa} OBJECT ${lane_sources})
  target_compile_definitions(skerry_${isa} PRIVATE SKERRY_ISA=${isa})
  target_compile_options(skerry_${isa} PRIVATE ${ARGN})
  target_link_libraries(skerry_${isa} PRIVATE skerry_internal)
  target_sources(skerry PRIVATE $<TARGET_OBJECTS:skerry_${isa}>)
endfunction()

skerry_add_isa(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  skerry_add_isa(avx2 -mavx2 -mfma)
  skerry_add_isa(avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mprefer-vector-width=512)
  target_link_libraries(skerry PRIVATE mvec)
endif()

# Answers as words, JSON and pages, for the command and the Python package alike.
file(GLOB present_sources CONFIGURE_DEPENDS present/*.cpp report/*.cpp)
add_library(skerry_present STATIC ${present_sources})
target_link_libraries(skerry_present PUBLIC skerry skerry_internal)
skerry_precompile(skerry_present <nlohmann/json.hpp>)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp ranks/*.cpp)
add_executable(skerry_cli ${cli_sources})
set_target_properties(skerry_cli PROPERTIES OUTPUT_NAME skerry)
target_compile_definitions(skerry_cli PRIVATE SKERRY_VERSION="${PROJECT_VERSION}")
target_link_libraries(skerry_cli PRIVATE skerry_present CLI11::CLI11)
skerry_precompile(skerry_cli)
if(NOT SKBUILD)
  add_subdirectory(mpi)
  add_subdirectory(shrink/llvm)
endif()
