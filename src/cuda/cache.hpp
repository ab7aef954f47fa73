#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace skerry::cuda {

/// What `make` gives, kept in the user's cache folder under a hash of `recipe`. A cache that is
/// damaged or cannot be written costs time and nothing else.
std::string cached(std::string_view recipe, const std::function<std::string()>& make);

}  // namespace skerry::cuda
