// JSON that commands take and give.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "skerry/result.hpp"

namespace skerry::cli {

bool looks_like_json(std::string_view text);

/// An option's value if it is JSON, and otherwise the file that it names. `-` is standard input.
std::string text_or_file(const std::string& given);

/// Errors call it `what`.
nlohmann::json parse_json(const std::string& text, std::string_view what);

/// The keys that every search's result has.
void add_summary(nlohmann::ordered_json& json, std::uint64_t seed, const Summary& summary);

}  // namespace skerry::cli
