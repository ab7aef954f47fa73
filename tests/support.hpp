#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "skerry/error.hpp"

namespace skerry::test {

/// The message of the `Error` that `f` throws.
template <class F>
std::string error_of(F f) {
  try {
    f();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace skerry::test
