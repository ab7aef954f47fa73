// The searches, and the stages of the one on islands.
#pragma once

#include <unordered_map>

#include "shrink/campaign.hpp"
#include "shrink/edits.hpp"

namespace skerry::shrinking {

struct Finding {
  /// The winner first, and then what to fall back on if it fails.
  std::vector<Recipe> recipes{};
  std::optional<std::int64_t> size{};  ///< The winner's, if the search knows it for the whole.
};

struct Findings {
  std::vector<Finding> units;
  bool converged = false;
};

Findings search_islands(Campaign& campaign, bool tested);

/// Random passes, one after another, starting again once too many have gained nothing. After the
/// entry of Facebook AI Research on CompilerGym's leaderboard.
Findings search_randomly(Campaign& campaign, bool tested);

/// A unit in the course of the search on islands.
struct Kingdom {
  const Unit& unit;
  Edits& edits;
  Recipe recipe;
  Reply survey{};  ///< After the recipe's opening.
  /// What the usual order makes of a function, by its fingerprint.
  std::unordered_map<std::uint64_t, Champion> usual{};
  std::map<std::string, Order> untested{};  ///< Orders in place of those that need a test.
};

/// Evaluates the starting recipes, and then searches their openings and what to inline.
void search_openings(Campaign& campaign, std::vector<Kingdom>& kingdoms, double until);

/// Returns whether every function stalled before the budget was spent.
bool search_functions(Campaign& campaign, std::vector<Kingdom>& kingdoms, double until);

/// The words after the functions' turn, which can be judged only on a whole module.
void search_closings(Campaign& campaign, std::vector<Kingdom>& kingdoms);

/// Tries to do without each word, the last first, for as long as `go_on`. Returns the new size.
std::int64_t minimise(Order& order, std::int64_t size,
                      const std::function<std::optional<Reply>(const Order&)>& evaluate,
                      const std::function<bool()>& go_on);

}  // namespace skerry::shrinking
