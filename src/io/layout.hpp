// How a table lies in its file, judged from the first records.
#pragma once

#include <optional>

#include "io/records.hpp"
#include "io/source.hpp"

namespace skerry::io {

struct Layout {
  char separator = ',';   ///< A line end, for a single column.
  std::size_t start = 0;  ///< Of the first record that is no title.
  std::size_t width = 0;
  bool header = true;  ///< Whether that record names the columns.
};

Layout find_layout(const Source& source, std::optional<bool> header);

}  // namespace skerry::io
