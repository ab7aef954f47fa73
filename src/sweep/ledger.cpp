#include "sweep/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "skerry/error.hpp"

namespace skerry::sweeps {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

int width_of(const Role& role) {
  return role.variables.back().offset + role.variables.back().count();
}

/// The number in `to` of the player of `from` whose price this is.
std::optional<int> payer_of(const Price& price, const std::vector<Role>& from,
                            const std::vector<Role>& to) {
  if (!price.player) {
    return std::nullopt;
  }
  const int player = *price.player;
  const auto role = std::ranges::upper_bound(from, player, {}, &Role::first) - from.begin() - 1;
  return to[role].first + player - from[role].first;
}

/// A strategy of `from` with the places that it has in `to`.
std::vector<double> spread(const double* strategy, const Role& from, const Role& to) {
  std::vector<double> wide(width_of(to), absent);
  for (std::size_t v = 0; v < from.variables.size(); ++v) {
    std::copy_n(strategy + from.variables[v].offset, from.variables[v].count(),
                wide.begin() + to.variables[v].offset);
  }
  return wide;
}

std::vector<double> mean_of(const Mixture& mixture) {
  std::vector<double> mean = mixture.front().strategy;
  for (const Atom& atom : mixture) {
    for (std::size_t k = 0; k < mean.size(); ++k) {
      mean[k] += atom.probability * (atom.strategy[k] - mixture.front().strategy[k]);
    }
  }
  return mean;
}

void widen(std::vector<Role>& widest, const std::vector<Role>& roles) {
  int first = 0;
  for (std::size_t r = 0; r < roles.size(); ++r) {
    Role& role = widest[r];
    role.members = std::max(role.members, roles[r].members);
    role.first = first;
    first += std::max(1, role.members);
    int offset = 0;
    for (std::size_t v = 0; v < role.variables.size(); ++v) {
      role.variables[v].size = std::max(role.variables[v].size, roles[r].variables[v].size);
      role.variables[v].offset = offset;
      offset += role.variables[v].count();
    }
  }
}

void require_room(std::size_t games, std::size_t each) {
  if (games * each > Sweep::max_numbers) {
    throw Error(
        fmt::format("{} games of {} variables, payoffs and prices pass the limit of {} "
                    "numbers for a sweep; use fewer steps",
                    games, each, Sweep::max_numbers));
  }
}

}  // namespace

Ledger::Ledger(Sweep& sweep, const Game& first, const Conditions* conditions)
    : sweep_(sweep), conditions_(conditions) {
  sweep.title = first.title();
  sweep.roles = first.roles();
  sweep.constraints = first.constraints();
  if (conditions != nullptr && first.rules().domains.empty()) {
    sweep.price_list = conditions->family.prices;
  }
  require_room(sweep.rows.size(), first.variables() + first.players() + sweep.price_list.size());
  if (conditions != nullptr) {
    blends_each_ = conditions->system.unknowns - conditions->first_blend();
    blends_.assign(sweep.rows.size() * blends_each_, 0.5);
    drafted_.resize(sweep.rows.size());
    allocate();
  }
}

void Ledger::allocate() {
  for (const Role& role : sweep_.roles) {
    const std::size_t members = std::max(1, role.members);
    sweep_.players += members;
    sweep_.variables += members * width_of(role);
  }
  sweep_.numbers.assign(sweep_.rows.size() * sweep_.width(), absent);
}

void Ledger::read(GameId game, double* record) const {
  double* const prices = std::ranges::copy(sweep_.profile(game), record).out;
  std::fill_n(prices, conditions_->prices, 0);
  std::ranges::transform(sweep_.prices(game), prices,
                         [](double x) { return std::isnan(x) ? 0 : x; });
  std::copy_n(blends_.data() + game * blends_each_, blends_each_, prices + conditions_->prices);
}

void Ledger::write_blends(GameId game, const double* record) {
  std::copy_n(record + conditions_->first_blend(), blends_each_,
              blends_.data() + game * blends_each_);
}

void Ledger::write(GameId game, const double* record, double regret, double bound) {
  SweepRow& row = sweep_.rows[game];
  row = {regret, bound, Evidence::proved, true, true};
  if (!sweep_.price_list.empty() && !sweep_.price_list.front().player &&
      conditions_->at_rest(record)) {
    row.variational = true;
  }
  write_numbers(game, record);
}

void Ledger::draft(GameId game, const double* record) {
  drafted_[game] = 1;
  write_numbers(game, record);
}

void Ledger::withdraw(GameId game) {
  if (!sweep_.rows[game].done) {
    drafted_[game] = 0;
    std::fill_n(&sweep_.numbers[game * sweep_.width()], sweep_.width(), absent);
  }
}

void Ledger::write_numbers(GameId game, const double* record) {
  double* out = std::copy_n(record, sweep_.variables, &sweep_.numbers[game * sweep_.width()]);
  const double* payoff = record + conditions_->payoffs;
  for (const Role& role : sweep_.roles) {
    for (int member = 0; member < std::max(1, role.members); ++member, ++payoff) {
      *out++ = role.minimizes ? -*payoff : *payoff;
    }
  }
  if (!sweep_.price_list.empty() && conditions_->at_rest(record)) {
    std::copy_n(record + sweep_.variables, sweep_.price_list.size(), out);
  }
  write_blends(game, record);
}

void Ledger::write(GameId id, const Game& game, Assessment assessment) {
  sweep_.rows[id] = {assessment.regret,
                     assessment.evidence == Evidence::proved ? assessment.bound : absent,
                     assessment.evidence,
                     true,
                     assessment.equilibrium,
                     assessment.approximate,
                     !assessment.mixtures.empty(),
                     assessment.variational};
  assessment.deviations = assessment.gains = std::vector<double>();
  Solved solved{game.roles(), std::move(assessment)};
  const std::scoped_lock lock(mutex_);
  if (conditions_ != nullptr) {
    lay_out(id, solved);
  } else {
    waiting_.emplace(id, std::move(solved));
  }
  ++sweep_.alone;
  ++done;
}

void Ledger::fail(GameId game, const std::string& why) {
  sweep_.rows[game].done = true;
  const std::scoped_lock lock(mutex_);
  sweep_.failures[game] = why;
  ++done;
}

void Ledger::lay_out(GameId game, const Solved& solved) {
  const Assessment& assessment = solved.assessment;
  double* const row = &sweep_.numbers[game * sweep_.width()];
  std::vector<Mixture> mixtures(assessment.mixtures.empty() ? 0 : sweep_.players);
  const double* strategy = assessment.profile.data();
  std::size_t first = 0;
  for (std::size_t r = 0; r < solved.roles.size(); ++r) {
    const Role& from = solved.roles[r];
    const Role& to = sweep_.roles[r];
    const std::size_t width = width_of(to);
    for (int member = 0; member < std::max(1, from.members); ++member, strategy += width_of(from)) {
      std::vector<double> wide = spread(strategy, from, to);
      if (!mixtures.empty()) {
        Mixture& mixture = mixtures[to.first + member];
        for (const Atom& atom : assessment.mixtures[from.first + member]) {
          mixture.push_back({atom.probability, spread(atom.strategy.data(), from, to)});
        }
        wide = mean_of(mixture);
      }
      std::ranges::copy(wide, row + first + member * width);
      row[sweep_.variables + to.first + member] = assessment.payoffs[from.first + member];
    }
    first += std::max(1, to.members) * width;
  }
  if (!mixtures.empty()) {
    sweep_.mixtures[game] = std::move(mixtures);
  }
  lay_out_prices(game, solved);
}

void Ledger::lay_out_prices(GameId game, const Solved& solved) {
  const std::vector<SweepPrice>& list = sweep_.price_list;
  double* const out = sweep_.numbers.data() + (game + 1) * sweep_.width() - list.size();
  std::map<std::pair<int, std::optional<int>>, std::vector<std::size_t>> columns;
  for (std::size_t j = 0; j < list.size(); ++j) {
    columns[{list[j].constraint, list[j].player}].push_back(j);
  }
  for (const Price& price : solved.assessment.prices) {
    // A comparison that one game's parameters settle is missing there, and the rest move up.
    const std::vector<std::size_t>& places =
        columns[{price.constraint, payer_of(price, solved.roles, sweep_.roles)}];
    if (conditions_ == nullptr || places.size() == price.parts.size()) {
      for (std::size_t part = 0; part < price.parts.size(); ++part) {
        out[places[part]] = price.parts[part];
      }
    }
  }
}

void Ledger::close() {
  if (conditions_ != nullptr) {
    return;
  }
  for (const auto& [game, solved] : waiting_) {
    widen(sweep_.roles, solved.roles);
  }
  std::set<SweepPrice> prices;
  for (const auto& [game, solved] : waiting_) {
    for (const Price& price : solved.assessment.prices) {
      const auto payer = payer_of(price, solved.roles, sweep_.roles);
      for (int part = 0; part < std::ssize(price.parts); ++part) {
        prices.insert({price.constraint, payer, part});
      }
    }
  }
  sweep_.price_list.assign(prices.begin(), prices.end());
  allocate();
  for (const auto& [game, solved] : waiting_) {
    lay_out(game, solved);
  }
}

}  // namespace skerry::sweeps
