// Options whose value is JSON, or the name of a file.
#pragma once

#include <string>
#include <string_view>

namespace skerry::cli {

bool looks_like_json(std::string_view text);

/// An option's value if it is JSON, and otherwise the file that it names. `-` is standard input.
std::string text_or_file(const std::string& given);

}  // namespace skerry::cli
