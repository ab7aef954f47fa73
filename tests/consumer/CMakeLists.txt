cmake_minimum_required(VERSION 3.22)
project(tariff LANGUAGES CXX)

find_package(skerry REQUIRED)
add_executable(tariff tariff.cpp)
target_link_libraries(tariff PRIVATE skerry::skerry)

if(WITH_CUDA)
  enable_language(CUDA)
  set_source_files_properties(tariff.cpp PROPERTIES LANGUAGE CUDA)
  set_target_properties(tariff PROPERTIES CUDA_ARCHITECTURES 90)
endif()
