#pragma once

#include <span>
#include <string>
#include <string_view>

namespace skerry::io {

/// The end of a message about an unknown word: the nearest of `known`, or else what there is.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace skerry::io
