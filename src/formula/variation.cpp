#include "formula/variation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formula/lexer.hpp"
#include "io/numbers.hpp"
#include "io/source.hpp"
#include "skerry/error.hpp"

namespace skerry::formula {

std::string_view stem_of(std::string_view name) { return io::trim(name.substr(0, name.find('['))); }

std::size_t place_of(std::string_view name, const std::vector<int>& shape) {
  const auto refuse = [&] {
    const std::string rule =
        shape.empty() ? "is one number, and takes no subscript"
                      : fmt::format("has the shape [{}], so name one entry, from {}[{}] to {}[{}]",
                                    fmt::join(shape, "]["), stem_of(name),
                                    fmt::join(std::vector(shape.size(), 1), "]["), stem_of(name),
                                    fmt::join(shape, "]["));
    return Error(fmt::format("cannot sweep '{}': {} {}", io::printable(name), stem_of(name), rule));
  };
  std::vector<Token> tokens;
  try {
    tokens = tokenize(name);
  } catch (const FormulaError&) {
    throw refuse();
  }
  std::size_t next = 1;
  const auto accept = [&](std::string_view sign) {
    const bool found = tokens.at(next).meaning == sign;
    next += found ? 1 : 0;
    return found;
  };
  std::size_t place = 0;
  bool open = false;
  for (const int count : shape) {
    if ((!open && !accept("[")) || tokens.at(next).kind != Token::Kind::number) {
      throw refuse();
    }
    const double subscript = tokens[next++].number;
    open = accept(",");
    if (subscript < 1 || subscript > count || subscript != std::floor(subscript) ||
        (!open && !accept("]"))) {
      throw refuse();
    }
    place = place * count + static_cast<std::size_t>(subscript) - 1;
  }
  if (open || tokens.at(next).kind != Token::Kind::end) {
    throw refuse();
  }
  return place;
}

}  // namespace skerry::formula
