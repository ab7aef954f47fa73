// JSON that commands take and give.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "skerry/result.hpp"

namespace skerry::present {

/// Errors call it `what`.
nlohmann::json parse_json(const std::string& text, std::string_view what);

/// The keys that every search's result has.
void add_summary(nlohmann::ordered_json& json, std::uint64_t seed, const Summary& summary);

}  // namespace skerry::present
