# Programs that use the C++ API. Each is built by the host compiler, and where there is an nvcc, a
# second time from the same source as NAME_cuda.
option(SKERRY_NVCC "Also build the tests and examples with nvcc, if there is one" ON)

if(SKERRY_NVCC)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(SKERRY_NVCC AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs that nvcc compiles tests and examples for")
  enable_language(CUDA)
  set(SKERRY_HAS_NVCC ON)
else()
  message(STATUS "No nvcc of CUDA 12 or later: programs with lambdas are built for the CPU alone")
endif()

function(skerry_add_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE skerry ${ARGN})
  if(SKERRY_HAS_NVCC)
    # A source file has one language, so nvcc gets at it through an include.
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
    add_executable(${name}_cuda ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
    target_link_libraries(${name}_cuda PRIVATE skerry ${ARGN})
    target_compile_options(${name}_cuda PRIVATE --fmad=false
                                                "$<$<BOOL:${SKERRY_WERROR}>:-Werror=all-warnings>")
  endif()
endfunction()
