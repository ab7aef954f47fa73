#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "skerry/error.hpp"

namespace skerry::io {

/// An error that already says where in a file it is.
class LocatedError : public Error {
 public:
  using Error::Error;
};

/// A user's UTF-8 file, for messages that point into it.
class Source {
 public:
  Source(std::string name, std::string text);

  [[nodiscard]] std::string_view text() const { return text_; }

  /// The byte at a line and column, which count characters from 1.
  [[nodiscard]] std::size_t offset_of(std::size_t line, std::size_t column) const;

  /// Throws an `Error` with the place, the message, and the line with bytes [begin, end) marked.
  [[noreturn]] void fail(std::size_t begin, std::size_t end, std::string_view message) const;

 private:
  std::string name_;
  std::string text_;
};

/// How many characters UTF-8 text has.
std::size_t count_characters(std::string_view text);

/// `text` with a space for each control character, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace skerry::io
