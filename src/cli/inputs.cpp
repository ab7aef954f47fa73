#include "cli/inputs.hpp"

#include "io/files.hpp"
#include "io/numbers.hpp"

namespace skerry::cli {

bool looks_like_json(std::string_view text) {
  const std::string_view rest = io::trim(text.substr(text.starts_with("\ufeff") ? 3 : 0));
  return rest.empty() || rest.front() == '{' || rest.front() == '[';
}

std::string text_or_file(const std::string& given) {
  constexpr std::size_t max_bytes = std::size_t{256} << 20;
  return looks_like_json(given) ? given
                                : io::read_file(given == "-" ? "/dev/stdin" : given, max_bytes);
}

}  // namespace skerry::cli
