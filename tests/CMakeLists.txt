find_package(GTest REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
include(GoogleTest)
set(gtest GTest::gmock GTest::gtest_main)

# These spend their time in the library, so their own code needs little optimising.
function(skerry_add_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE skerry skerry_internal ${gtest})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  if(name STREQUAL unit_tests)
    skerry_precompile(${name} <gmock/gmock.h> <random>)
  else()
    target_precompile_headers(${name} REUSE_FROM unit_tests)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

skerry_add_tests(unit_tests
  black_box_test.cpp formula_property_test.cpp formula_test.cpp game_file_test.cpp gpu_formula_test.cpp
  io_test.cpp kernel_test.cpp nash_test.cpp problem_file_test.cpp search_test.cpp)
skerry_add_tests(front_tests front_sorting_test.cpp front_test.cpp gpu_front_test.cpp)
skerry_add_tests(gpu_array_tests gpu_array_test.cpp)
skerry_add_tests(proof_tests proof_test.cpp)
skerry_add_tests(sweep_tests sweep_test.cpp)
skerry_add_tests(finite_tests finite_test.cpp)
target_link_libraries(finite_tests PRIVATE skerry::gmp)

# The rest run on the best instruction set. These also run on the others.
set(isas portable)
if(TARGET skerry_avx2)
  list(APPEND isas avx2)
endif()
foreach(isa IN LISTS isas)
  add_test(NAME isa_${isa} COMMAND unit_tests --gtest_filter=Formula*:Nash.*)
  set_tests_properties(isa_${isa} PROPERTIES ENVIRONMENT SKERRY_ISA=${isa}
                       SKIP_REGULAR_EXPRESSION "this processor runs only")
endforeach()

# These compile the engine's templates, so they are optimised as a user's program is.
foreach(name IN ITEMS genome lambda optimize)
  skerry_add_program(${name}_tests ${name}_test.cpp ${gtest})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
  if(SKERRY_HAS_NVCC)
    gtest_discover_tests(${name}_tests_cuda TEST_PREFIX nvcc. DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()

if(SKERRY_HAS_NVCC)
  add_library(driver_declarations OBJECT driver_declarations.cpp)
  add_library(kernels_for_lint OBJECT EXCLUDE_FROM_ALL kernels_for_lint.cpp)
  foreach(target IN ITEMS driver_declarations kernels_for_lint)
    target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(${target} PRIVATE skerry_internal)
  endforeach()
endif()

add_executable(placement_referee placement_referee.cpp)
target_link_libraries(placement_referee PRIVATE skerry)
