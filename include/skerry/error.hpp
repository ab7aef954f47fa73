#pragma once

#include <stdexcept>

namespace skerry {

/// A problem, a setting or a device that skerry cannot work with. The message says what would work.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace skerry
