# Writes OUTPUT, a source file with the text of each of HEADERS. NVRTC finds a header by the exact
# name in an #include, so both are cut down to the file's name.
set(entries "")
foreach(header IN LISTS HEADERS)
  cmake_path(GET header FILENAME name)
  file(READ "${header}" text)
  string(REPLACE "#include \"../kernel/" "#include \"" text "${text}")
  string(APPEND entries "{\"${name}\", R\"skerry(${text})skerry\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"cuda/compiler.hpp\"

std::span<const skerry::cuda::EmbeddedHeader> skerry::cuda::embedded_headers() {
static constexpr EmbeddedHeader headers[] = {
${entries}};
return headers;
}
")
