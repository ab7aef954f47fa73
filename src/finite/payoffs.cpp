#include "finite/payoffs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/require.hpp"

namespace skerry::finite {

std::size_t Payoffs::count(const std::vector<int>& sizes) {
  constexpr std::size_t max_players = 64;
  constexpr int max_strategies = 100'000;
  constexpr std::size_t max_payoffs = 32'000'000;
  detail::require_within("the number of players", sizes.size(), 1, max_players);
  std::size_t count = sizes.size();
  for (const int size : sizes) {
    detail::require_within("the number of a player's strategies", size, 1, max_strategies);
    count *= size;
    if (count > max_payoffs) {
      throw Error("a game of these sizes passes the limit of 32,000,000 payoffs");
    }
  }
  return count;
}

Payoffs::Payoffs(std::vector<int> sizes) : table_{std::move(sizes), {}} {
  table_.payoffs.resize(count(table_.sizes));
}

Payoffs::Value Payoffs::keep(const Numeral& numeral) {
  constexpr std::size_t faithful_digits = 15;
  Value value{approximate(numeral)};
  if (value.rounded != 0 && (numeral.count() > faithful_digits || !numeral.denominator.empty())) {
    value.spelling = static_cast<std::uint32_t>(spellings_.size());
    spellings_.append(numeral.magnitude).push_back('\0');
  }
  return value;
}

Payoffs::Value Payoffs::keep(double payoff) {
  if (!(std::abs(payoff) <= 1e300)) {
    throw Error(fmt::format("a payoff is {}, but it must be from -1e300 to 1e300", payoff));
  }
  return {payoff};
}

void Payoffs::oppose() {
  const std::size_t profiles = table_.payoffs.size() / 2;
  for (std::size_t i = 0; i < profiles; ++i) {
    set(profiles + i, {0 - table_.payoffs[i], places_.empty() ? 0 : places_[i]});
  }
}

std::optional<std::string_view> Payoffs::spelling(std::size_t index) const {
  if (places_.empty() || places_[index] == 0) {
    return std::nullopt;
  }
  return &spellings_[places_[index]];
}

}  // namespace skerry::finite
