// A game's formulas compiled for proofs. It is made once, and any number of threads may share it.
#pragma once

#include <memory>
#include <vector>

#include "proof/interval.hpp"
#include "proof/tape.hpp"
#include "skerry/detail/rulebook.hpp"

namespace skerry::proof {

struct Circuit {
  /// Nothing if some player has too many variables, or the formulas are too long to write out.
  /// The formulas may read profile entries beyond the players' variables.
  static std::unique_ptr<const Circuit> compile(const formula::GameFormulas& formulas,
                                                const detail::Rulebook& rules);

  /// For as many of the players from `first` to before `end` as there is room for, if any.
  static std::unique_ptr<const Circuit> compile_part(const formula::GameFormulas& formulas,
                                                     const detail::Rulebook& rules, int first,
                                                     int end);

  [[nodiscard]] int end() const { return first + static_cast<int>(players.size()); }
  [[nodiscard]] bool is_whole() const { return first == 0 && end() == box.kingdoms(); }

  int first = 0;  ///< The player that `players` and the aims start at.
  detail::Box box;
  std::vector<detail::Domain> domains;  ///< For each variable.

  /// Every player's aim, with equal terms shared. Its variables are the profile.
  Tape whole;
  std::vector<Range> constants;  ///< What is given to that.
  /// For each player, the steps that depend on its variables. They are given the values of the
  /// steps of `whole`, so what depends only on rivals is worked out once for all.
  std::vector<Tape> players;
};

}  // namespace skerry::proof
