// Numbers as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>

namespace skerry::io {

/// Without spaces at either end, no-break ones included.
std::string_view trim(std::string_view text);

/// The number that `text` is if `decimal` is its decimal mark. Thousands may be set apart by the
/// other mark, by spaces or by apostrophes, but only in threes.
std::optional<double> read_number(std::string_view text, char decimal);

/// Whether it is a number with either decimal mark.
bool is_number(std::string_view text);

/// Whether it is empty, or one of the words that stand for no value.
bool is_missing(std::string_view text);

}  // namespace skerry::io
