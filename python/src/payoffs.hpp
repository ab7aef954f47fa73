// Games whose payoffs are the caller's functions.
#pragma once

#include <string>
#include <vector>

#include "functions.hpp"
#include "optimize/problem_file.hpp"
#include "skerry/game.hpp"

namespace skerry::python {

/// It refers to what it is given, and so do its games.
class GameBuilder {
 public:
  /// `limits` has, for each output of `constraints`, whether it is an equality, and the place of
  /// its name. The shared ones come first, and are the same for every role.
  void add_role(std::string name, const detail::ProblemFile& variables, int members, bool minimizes,
                const Functions& payoff, const Functions& shared, const Functions& own,
                const std::vector<std::pair<bool, int>>& limits);

  [[nodiscard]] Game build(std::vector<std::string> constraints, bool costly) const;

  struct Part {
    int members;
    const Functions* payoff;
    const Functions* shared;
    const Functions* own;
    std::vector<detail::Limit> limits;
  };

 private:
  std::vector<Role> roles_;
  std::vector<Part> parts_;
};

}  // namespace skerry::python
