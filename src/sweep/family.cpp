#include "sweep/family.hpp"

#include <algorithm>
#include <cmath>

#include "formula/game.hpp"

namespace skerry::sweeps {

Family::Family(Game the_game, const formula::Variation& variation)
    : game(std::move(the_game)),
      circuit(proof::Circuit::compile(*game.objective().formulas(), game.rules())),
      graph_(game.objective().formulas()->graph),
      blank_(game.variables() + variation.entries.size()) {
  std::vector<int> given_of(variation.entries.size(), -1);
  for (std::size_t e = variation.settings.size(); e < variation.entries.size(); ++e) {
    const auto [id, member] = variation.entries[e];
    Given given{game.variables() + static_cast<int>(e), member};
    if (const auto value = graph_.value(id)) {
      blank_[given.entry] = *value;
      continue;
    }
    const formula::Node node = graph_[id];
    if (const auto address = graph_.value(node.args[0]);
        address && node.kind == formula::Kind::load) {
      given.source = graph_.array(node.array).offset + static_cast<int>(*address);
    } else {
      given.formula.emplace(graph_, id, std::vector<formula::Loop>());
    }
    given_of[e] = givens();
    givens_.push_back(std::move(given));
  }
  for (int k = 0; k < game.variables(); ++k) {
    const std::array fixed{game.bounds(k).lower, game.bounds(k).upper};
    for (int end = 0; end < 2; ++end) {
      const int entry = variation.bounds[k][end];
      bound_givens.push_back(entry < 0 ? -1 : given_of[entry]);
      bound_values.push_back(entry < 0 ? fixed[end] : blank_[game.variables() + entry]);
    }
  }
  list_prices();
}

void Family::list_prices() {
  const detail::Rulebook& rules = game.rules();
  for (int player = 0, own = 0; player < game.players(); ++player) {
    own_prices_before_.push_back(own);
    const auto limits = rules.limits_of(player);
    for (int j = player == 0 ? 0 : rules.shared; j < std::ssize(limits); ++j) {
      const bool continues = j > 0 && limits[j].source == limits[j - 1].source;
      prices.push_back({limits[j].source, j < rules.shared ? std::nullopt : std::optional(player),
                        continues ? prices.back().part + 1 : 0});
    }
    own += static_cast<int>(limits.size()) - rules.shared;
  }
}

bool Family::place(std::span<const double> settings, std::span<double> profile,
                   double* the_givens) const {
  constexpr double max_number = 1e300;
  std::ranges::copy(settings, profile.begin() + game.variables());
  bool valid = true;
  for (double* out = the_givens; const Given& given : givens_) {
    if (given.formula) {
      given.formula->fill({{graph_.constants().data(), profile.data()}, given.member}, 0, 1, out);
    } else {
      *out = profile[given.source];
    }
    valid = valid && std::abs(*out) <= max_number;
    profile[given.entry] = *out++;
  }
  const auto bound = [&](std::size_t i) {
    return bound_givens[i] < 0 ? bound_values[i] : the_givens[bound_givens[i]];
  };
  for (std::size_t i = 0; i < bound_values.size(); i += 2) {
    valid = valid && bound(i) <= bound(i + 1);
  }
  return valid;
}

}  // namespace skerry::sweeps
