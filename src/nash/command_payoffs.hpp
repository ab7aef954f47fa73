// Payoffs that are formulas of what an outside command prints.
#pragma once

#include <memory>
#include <vector>

#include "skerry/command.hpp"
#include "skerry/game.hpp"

namespace skerry::games {

struct CommandGame {
  Command command;
  std::vector<Role> roles;
  std::vector<int> offsets;  ///< Of each player in a profile, and then its size.
  bool noisy = false;
  /// They find the command's numbers among a candidate's, from `first_output` on.
  std::shared_ptr<const detail::Payoffs> formulas;
  int first_output = 0;
  bool constraints_use_outputs = false;
};

std::shared_ptr<const detail::Payoffs> payoffs_of(CommandGame game);

}  // namespace skerry::games
