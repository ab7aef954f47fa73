// What a front end asked for, which decides how the answer is shown.
#pragma once

#include <string_view>

#include "skerry/nash.hpp"
#include "skerry/optimize.hpp"

namespace skerry::present {

struct NashRequest {
  NashOptions options;
  bool check = false;
  bool all = false;
  std::string_view in_full = "--json";  ///< Where to find what a long table leaves out.
};

struct OptimizeRequest {
  OptimizeOptions options;
  std::string_view in_full = "--json";
};

}  // namespace skerry::present
