// The words that a recipe may hold, and what they have gained on other programs.
#pragma once

#include "shrink/unit.hpp"

namespace skerry::shrinking {

struct Word {
  std::string text;
  double promise = 0;  ///< The share of a size that one try of it gains, on average.
};

/// For one target and objective.
struct Lore {
  Order module;
  std::vector<Order> starts;  ///< For functions. The first is the usual one.
  std::vector<Word> for_functions;
  std::vector<Word> for_opening;
  std::vector<Word> for_closing;
  Order actions;  ///< Of the random search.

  /// Only if it is `tested` does it get words that LLVM's own pipelines do not run.
  static Lore of(const Unit& unit, bool tested);

  bool operator==(const Lore& other) const {
    return module == other.module && starts == other.starts;
  }
};

bool is_known(std::string_view word);
bool needs_a_test(std::string_view word);

/// `recipe` without the words that `command` forbids, nor those that need a test it has not had.
Recipe restricted(Recipe recipe, const Command& command, bool tested);

Order split_words(std::string_view text);

/// The same for words that exclude each other, such as two values of one option.
std::string_view stem_of(std::string_view word);

/// Takes the word out if it is there. Otherwise it replaces any of the same stem, or goes at
/// `place`.
Order toggled(Order order, const std::string& word, std::size_t place);

}  // namespace skerry::shrinking
