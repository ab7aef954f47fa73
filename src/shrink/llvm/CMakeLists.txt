# The command looks for all this in ../lib/skerry from itself, here and once installed.
find_program(LLVM_CONFIG llvm-config-19)
if(NOT LLVM_CONFIG)
  message(STATUS "No LLVM 19: skerry shrink is left out")
  return()
endif()
execute_process(COMMAND ${LLVM_CONFIG} --prefix OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
find_path(LLVM_INCLUDE_DIR llvm/Passes/PassPlugin.h PATHS ${prefix}/include NO_DEFAULT_PATH)
find_library(LLVM_LIBRARY LLVM PATHS ${prefix}/lib NO_DEFAULT_PATH)
find_program(LLVM_CLANG clang PATHS ${prefix}/bin NO_DEFAULT_PATH)
if(NOT LLVM_INCLUDE_DIR OR NOT LLVM_LIBRARY OR NOT LLVM_CLANG)
  message(STATUS "LLVM 19 lacks its headers or its clang: skerry shrink is left out")
  return()
endif()

set(folder ${PROJECT_BINARY_DIR}/lib/skerry)
file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK ${LLVM_CLANG} ${folder}/clang SYMBOLIC)

# A sanitizer's run-time library cannot be loaded into clang.
add_compile_options(-fno-sanitize=all)
add_link_options(-fno-sanitize=all)

add_library(skerry_passes OBJECT ../messages.cpp caution.cpp fingerprint.cpp passes.cpp settings.cpp)
target_include_directories(skerry_passes SYSTEM PUBLIC ${LLVM_INCLUDE_DIR})
target_link_libraries(skerry_passes PUBLIC skerry_internal ${LLVM_LIBRARY})

add_library(skerry_clang MODULE plugin.cpp)
add_executable(skerry_llvm excerpt.cpp files.cpp machine.cpp opening.cpp worker.cpp)
target_link_libraries(skerry_clang PRIVATE skerry_passes)
target_link_libraries(skerry_llvm PRIVATE skerry_passes)
set_target_properties(skerry_clang skerry_llvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}
                      RUNTIME_OUTPUT_DIRECTORY ${folder} INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
install(TARGETS skerry_clang skerry_llvm DESTINATION ${CMAKE_INSTALL_BINDIR}/../lib/skerry)
install(FILES ${folder}/clang DESTINATION ${CMAKE_INSTALL_BINDIR}/../lib/skerry)
