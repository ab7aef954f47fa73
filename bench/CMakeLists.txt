skerry_add_program(bench_lambdas lambdas.cpp)

add_library(bench_ask_tell MODULE ask_tell.cpp)
target_link_libraries(bench_ask_tell PRIVATE skerry)
set_target_properties(bench_ask_tell PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(bench_proofs proofs.cpp)
target_link_libraries(bench_proofs PRIVATE skerry skerry_internal)
