// The ways to change a function's order, and a bandit that learns which of them pay in this
// program.
#pragma once

#include "shrink/lore.hpp"
#include "skerry/random.hpp"

namespace skerry::shrinking {

/// An order with its result.
struct Champion {
  Order order{};
  Order needed{};  ///< Without the passes that did nothing. Those may matter after the next edit.
  std::int64_t size = 0;
  std::uint64_t fingerprint = 0;
};

class Edits {
 public:
  using Tried = std::vector<float>;  ///< How worn each edit is, for one function.

  struct Outcome {
    std::size_t edit;
    double gain;  ///< As a share of the function.
    double cost;  ///< In trials.
  };

  explicit Edits(Lore lore);

  const Lore lore;

  std::size_t choose(Tried& tried, Random& random) const;
  [[nodiscard]] Order apply(std::size_t edit, Order order, const Order& needed,
                            const Order& migrant, Random& random) const;
  void learn(const Outcome& outcome);

 private:
  enum class Way : std::uint8_t { word, start, drop, shift, adopt, splice, borrow };

  struct Edit {
    Way way;
    std::size_t index;  ///< Of the word or the start.
    double gain;
    double cost;
  };

  std::vector<Edit> edits_;
};

}  // namespace skerry::shrinking
