// A formula's text as tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "skerry/error.hpp"

namespace skerry::formula {

/// A fault in a formula. `where` is a part of the formula's own text, so it also tells the place.
class FormulaError : public Error {
 public:
  FormulaError(std::string_view the_where, const std::string& message)
      : Error(message), where(the_where) {}

  std::string_view where;
};

struct Token {
  enum class Kind : std::uint8_t { number, name, symbol, end };

  Kind kind;
  std::string_view text;     ///< As written.
  std::string_view meaning;  ///< A symbol's plain spelling, such as `^` for `**`.
  double number = 0;
};

/// The last token is `end`. The tokens point into `text`.
std::vector<Token> tokenize(std::string_view text);

/// Whether a formula could refer to something by this name.
bool is_name(std::string_view text);

/// How a formula refers to a column: the words of its heading, joined by `_`.
std::string spelling_of(std::string_view heading);

}  // namespace skerry::formula
