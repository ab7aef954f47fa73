# Precompiles for a target the <headers> that follow its name, with the standard library and fmt.
# It pays from about five sources on. A header that a source configures with macros does not belong.
function(skerry_precompile target)
  target_precompile_headers(${target} PRIVATE ${ARGN}
    <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <condition_variable> <deque>
    <filesystem> <functional> <limits> <map> <memory> <mutex> <numbers> <numeric> <optional> <ranges>
    <set> <span> <string> <string_view> <thread> <unordered_map> <variant> <vector> <fmt/format.h>)
endfunction()
