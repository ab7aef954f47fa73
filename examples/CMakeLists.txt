# Each example is also a test, of what it prints.
function(skerry_add_example name expected)
  skerry_add_program(example_${name} ${name}.cpp)
  foreach(program IN ITEMS example_${name} example_${name}_cuda)
    if(TARGET ${program})
      add_test(NAME ${program} COMMAND ${program})
      set_tests_properties(${program} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
    endif()
  endforeach()
endfunction()

skerry_add_example(tariff "tariffs \\(4, 6\\)")
skerry_add_example(queens "\n0 attacks")
skerry_add_example(rosenbrock "x = \\(1.000000, ..., 1.000000\\)")
