// Results as rows of text, for a terminal or a page.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace skerry::report {

/// The first row is the heading.
using Rows = std::vector<std::vector<std::string>>;

/// In aligned columns.
std::string as_text(const Rows& rows);

/// Such as 1,234,567.
std::string with_commas(std::uint64_t count);

/// Such as 3.2 ms or 1.25 s.
std::string duration(double seconds);

}  // namespace skerry::report
