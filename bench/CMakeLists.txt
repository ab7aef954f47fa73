skerry_add_program(bench_lambdas lambdas.cpp)
