#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace skerry::kubernetes {

/// In quotes, and with escapes.
std::string json_text(std::string_view text);

/// Gives each document as JSON, with scalars read by YAML 1.1 as kubectl reads them. Errors count
/// lines from `first_line`, and documents from `first_document`.
void each_yaml_document(std::string_view name, std::string_view text, int first_line,
                        int first_document, const std::function<void(std::string_view json)>& take);

}  // namespace skerry::kubernetes
