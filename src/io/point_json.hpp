// Values of variables as JSON, for other programs to read.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "skerry/variable.hpp"

namespace skerry::io {

std::string json_string(std::string_view text);

/// The variable's value, or its list of them, from the start of `x`.
std::string values_as_json(const Variable& variable, std::span<const double> x);

/// An object from each variable's name to that.
std::string point_as_json(std::span<const Variable> variables, std::span<const double> x);

}  // namespace skerry::io
