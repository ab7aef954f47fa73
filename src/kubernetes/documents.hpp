#pragma once

#include <functional>
#include <string>

#include "kubernetes/field.hpp"
#include "skerry/place.hpp"

namespace skerry::kubernetes {

using TakeObject = std::function<void(const std::string& kind, Field object)>;

/// Every object of every document, with lists opened.
void each_object(const placement::Manifest& manifest, const TakeObject& take);

}  // namespace skerry::kubernetes
