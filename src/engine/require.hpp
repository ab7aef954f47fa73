#pragma once

#include <fmt/core.h>

#include <string_view>
#include <type_traits>

#include "skerry/error.hpp"

namespace skerry::detail {

/// Refuses a setting outside [least, most], NaN included.
template <class T>
void require_within(std::string_view setting, T value, std::type_identity_t<T> least,
                    std::type_identity_t<T> most, std::string_view reason = "") {
  if (value >= least && value <= most) {
    return;
  }
  throw Error(fmt::format("{} is {}, but it must be from {} to {}{}{}", setting, value, least, most,
                          reason.empty() ? "" : ": ", reason));
}

}  // namespace skerry::detail
