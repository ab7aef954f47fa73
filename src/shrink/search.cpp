// The search on islands: first what decides how functions look, then each function, then the rest.
#include "shrink/search.hpp"

#include <list>

namespace skerry::shrinking {
namespace {

constexpr double share_for_openings = 0.2;
constexpr double share_for_closings = 0.1;
constexpr double closings_worth_trying = 4;

/// A large module cannot afford to be compiled whole more than it must be.
double closing_share(const Campaign& campaign, const std::vector<Kingdom>& kingdoms) {
  double one_round = 0;
  double all = 0;
  for (const Kingdom& kingdom : kingdoms) {
    const double share = cost_of_whole(kingdom.unit) / campaign.total_work();
    one_round += share;
    all += 2 * share * static_cast<double>(kingdom.edits.lore.for_closing.size());
  }
  return closings_worth_trying * one_round > share_for_closings ? 0
                                                                : std::min(all, share_for_closings);
}

Finding finding_of(const Kingdom& kingdom) {
  Recipe untested = kingdom.recipe;
  for (const auto& [name, order] : kingdom.untested) {
    untested.functions[name] = order;
  }
  untested = restricted(untested, kingdom.unit.command, false);
  Recipe usual = untested;
  usual.functions.clear();
  return {{kingdom.recipe, untested, usual}};
}

}  // namespace

Findings search_islands(Campaign& campaign, bool tested) {
  std::list<Edits> edits;  // Units of one target learn from each other.
  std::vector<Kingdom> kingdoms;
  for (const Unit& unit : campaign.units) {
    const Lore lore = Lore::of(unit, tested);
    const auto found = std::ranges::find(edits, lore, &Edits::lore);
    kingdoms.push_back({unit,
                        found != edits.end() ? *found : edits.emplace_back(lore),
                        {.module = lore.module, .usual = lore.starts.front()}});
  }
  search_openings(campaign, kingdoms, share_for_openings);
  const double closing = closing_share(campaign, kingdoms);
  Findings findings{{}, search_functions(campaign, kingdoms, 1 - closing)};
  if (closing > 0 || findings.converged) {
    search_closings(campaign, kingdoms);
  }
  std::ranges::transform(kingdoms, std::back_inserter(findings.units), finding_of);
  return findings;
}

std::int64_t minimise(Order& order, std::int64_t size,
                      const std::function<std::optional<Reply>(const Order&)>& evaluate,
                      const std::function<bool()>& go_on) {
  for (std::size_t kept = 0; kept < order.size() && go_on();) {
    Order shorter = order;
    shorter.erase(shorter.end() - 1 - static_cast<std::ptrdiff_t>(kept));
    const auto reply = evaluate(shorter);
    if (reply && reply->size <= size) {
      // Words that are tried already may have gone too, so that some are passed over.
      kept -= std::min(kept, shorter.size() - reply->needed.size());
      order = reply->needed;
      size = reply->size;
    } else {
      ++kept;
    }
  }
  return size;
}

}  // namespace skerry::shrinking
