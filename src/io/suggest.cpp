#include "io/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace skerry::io {
namespace {

constexpr std::size_t max_compared = 64;
constexpr std::size_t max_listed = 12;
constexpr std::size_t edit = 4;

/// Edit distance, in which a swap of neighbours is one edit and a change of case a fraction of one.
std::size_t distance(std::string_view a, std::string_view b) {
  a = a.substr(0, max_compared);
  b = b.substr(0, max_compared);
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::vector<std::size_t>> d(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        d[i][j] = (i + j) * edit;
        continue;
      }
      const std::size_t alike = a[i - 1] == b[j - 1] ? 0 : 1;
      const std::size_t change = lower(a[i - 1]) == lower(b[j - 1]) ? alike : edit;
      d[i][j] = std::min({d[i - 1][j] + edit, d[i][j - 1] + edit, d[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + edit - 1);
      }
    }
  }
  return d.back().back();
}

}  // namespace

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  std::string_view nearest;
  std::size_t least = std::max<std::size_t>(1, word.size() / 2) * edit + 1;
  for (const std::string_view candidate : known) {
    if (const std::size_t apart = distance(word, candidate); apart < least) {
      least = apart;
      nearest = candidate;
    }
  }
  if (!nearest.empty()) {
    return fmt::format("did you mean '{}'?", nearest);
  }
  return fmt::format("the choices are {}{}",
                     fmt::join(known.first(std::min(known.size(), max_listed)), ", "),
                     known.size() > max_listed ? " and others" : "");
}

}  // namespace skerry::io
