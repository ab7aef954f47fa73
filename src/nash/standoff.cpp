#include "nash/standoff.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nash/local.hpp"
#include "nash/proof.hpp"
#include "nash/tolerance.hpp"

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

double combinations(const Mixtures& mixtures) {
  double count = 1;
  for (const Mixture& mixture : mixtures) {
    count *= static_cast<double>(mixture.size());
  }
  return count;
}

Vector likeliest(const Match& match, const Mixtures& mixtures) {
  Vector profile(match.box.size());
  for (int player = 0; player < match.players; ++player) {
    match.part(profile, player) =
        as_vector(std::ranges::max_element(mixtures[player], {}, &Atom::probability)->strategy);
  }
  return profile;
}

}  // namespace

/// It takes no notice of a scene's profile. Limits must not depend on rivals who mix.
class Standoff::Expected final : public detail::Payoffs {
 public:
  Expected(Match& match, const Mixtures& mixtures)
      : match_(match), base_(match.objective), span_(match.box.size() + base_.context_size()) {
    for (int player = 0; player < match.players; ++player) {
      first_.push_back(weights_.size());
      const auto count = static_cast<std::size_t>(combinations(mixtures)) / mixtures[player].size();
      scenes_.resize((weights_.size() + count) * span_);
      for (std::size_t combination = 0; combination < count; ++combination) {
        double* profile = scenes_.data() + weights_.size() * span_;
        double weight = 1;
        for (std::size_t rest = combination, j = 0; j < mixtures.size(); ++j) {
          const bool rival = std::cmp_not_equal(j, player);
          const std::size_t atoms = rival ? mixtures[j].size() : 1;
          const Atom& atom = mixtures[j][rest % atoms];
          rest /= atoms;
          weight *= rival ? atom.probability : 1;
          std::ranges::copy(atom.strategy, profile + match.box.offsets[j]);
        }
        base_.prepare(player, profile, profile + match.box.size());
        weights_.push_back(weight);
      }
    }
    first_.push_back(weights_.size());
  }

  /// Calls `f(weight, payoffs)` for each combination of the rivals' atoms.
  template <class F>
  void each_outcome(const detail::Batch<double>& batch, F f) const {
    const int player = batch.scene.island.kingdom;
    const detail::Array<double> payoffs(kernel::round_up(batch.count, kernel::row_multiple), 0);
    for (std::size_t c = first_[player]; c < first_[player + 1]; ++c) {
      base_.score({scene(player, c), batch.genes, batch.stride, batch.count, payoffs.data()});
      f(weights_[c], Eigen::Map<const Vector>(payoffs.data(), batch.count));
    }
    match_.evaluations += (first_[player + 1] - first_[player] - 1) * batch.count;
  }

  void score(const detail::Batch<double>& batch) const override {
    Eigen::Map<Vector> mean(batch.fitness, batch.count);
    mean = 0;
    each_outcome(batch, [&](double weight, const auto& payoffs) { mean += weight * payoffs; });
  }

  [[nodiscard]] bool has_slopes() const override { return base_.has_slopes(); }
  void slopes(const kernel::Scene& at, const double* own, double* out) const override {
    const int player = at.island.kingdom;
    Eigen::Map<Vector> sum(out, match_.box.width(player));
    Vector each(sum.size());
    sum = 0;
    for (std::size_t c = first_[player]; c < first_[player + 1]; ++c) {
      base_.slopes(scene(player, c), own, each.data());
      sum += weights_[c] * each;
    }
    match_.evaluations += first_[player + 1] - first_[player] - 1;
  }

  void amounts(const detail::Batch<double>& batch) const override {
    const int player = batch.scene.island.kingdom;
    base_.amounts(
        {scene(player, first_[player]), batch.genes, batch.stride, batch.count, batch.fitness});
  }
  void amount_slopes(int limit, const kernel::Scene& at, const double* own,
                     double* out) const override {
    base_.amount_slopes(limit, scene(at.island.kingdom, first_[at.island.kingdom]), own, out);
  }

  [[nodiscard]] double nanoseconds() const override {
    return (base_.nanoseconds() + 1) * static_cast<double>(weights_.size()) / match_.players;
  }

 private:
  [[nodiscard]] kernel::Scene scene(int player, std::size_t combination) const {
    const double* profile = scenes_.data() + combination * span_;
    return {{player, 0}, profile, profile + match_.box.size()};
  }

  Match& match_;
  const detail::Payoffs& base_;
  std::size_t span_;
  std::vector<double> scenes_;  ///< A profile and a context, for each combination of rivals' atoms.
  std::vector<double> weights_;
  std::vector<std::size_t> first_;  ///< Each player's first combination.
};

Mixtures as_mixtures(const Match& match, const Vector& profile) {
  Mixtures mixtures;
  for (int player = 0; player < match.players; ++player) {
    mixtures.push_back({{1, as_list(match.part(profile, player))}});
  }
  return mixtures;
}

void normalise(Mixture& mixture) {
  double sum = 0;
  for (const Atom& atom : mixture) {
    sum += atom.probability;
  }
  for (Atom& atom : mixture) {
    atom.probability /= sum;
  }
}

bool is_pure(const Mixtures& mixtures) { return combinations(mixtures) == 1; }

bool Standoff::is_affordable(const Match& match, const Mixtures& mixtures) {
  constexpr double max_scenes = 1e5;
  constexpr double max_numbers = 3e7;
  double scenes = 0;
  const double all = combinations(mixtures);
  for (const Mixture& mixture : mixtures) {
    scenes += all / static_cast<double>(mixture.size());
  }
  return scenes <= max_scenes &&
         scenes * static_cast<double>(match.box.size() + match.objective.context_size()) <=
             max_numbers;
}

Standoff::Standoff(Match& match, Mixtures mixtures)
    : parent_(match),
      mixtures_(std::move(mixtures)),
      expected_(std::make_shared<Expected>(match, mixtures_)),
      match_(match, match.rules, expected_),
      board_(match_) {
  board_.set(likeliest(match, mixtures_));
}

Vector Standoff::payoffs() const {
  Vector sums = Vector::Zero(match_.players);
  board_.each_player(Seat::capacity, [&](Seat& seat) {
    for (const Atom& atom : mixtures_[seat.player()]) {
      sums[seat.player()] += atom.probability * seat.raw_payoff(as_vector(atom.strategy));
    }
  });
  return sums;
}

Standoff::Scales Standoff::scales() const {
  Scales scales{Vector::Zero(match_.players), Vector::Zero(match_.players)};
  board_.each_player(Seat::capacity, [&](Seat& seat) {
    const int player = seat.player();
    const Mixture& mixture = mixtures_[player];
    Vector chances(std::min<std::size_t>(mixture.size(), Seat::capacity));
    for (Eigen::Index i = 0; i < chances.size(); ++i) {
      const Atom& atom = mixture[i * mixture.size() / chances.size()];
      chances[i] = atom.probability;
      for (int k = 0; k < seat.width(); ++k) {
        seat.row(k)[i] = atom.strategy[k];
      }
    }
    chances /= chances.sum();
    expected_->each_outcome(
        seat.batch(static_cast<int>(chances.size())), [&](double weight, const auto& payoffs) {
          scales.stakes[player] +=
              weight * (chances * (payoffs - (chances * payoffs).sum()).abs()).sum();
          scales.sizes[player] += weight * (chances * payoffs.abs()).sum();
        });
  });
  scales.stakes = scales.stakes.max(stakes_at(board_));
  return scales;
}

/// As for a pure profile, a penalty inflates the stake and a constant the payoff, so both must be
/// large. But a fair game's payoff is 0.
Vector Standoff::allowances(const Vector& payoffs) const {
  const auto [stakes, sizes] = scales();
  return match_.options.tolerance * stakes.min(payoffs.abs().max(1e-3 * stakes)) +
         64 * epsilon * (sizes + stakes);
}

void Standoff::polish_atoms(Seat& seat, Responses& responses) const {
  constexpr std::size_t max_polished = 12;
  const Mixture& mixture = mixtures_[seat.player()];
  const std::vector<double> landmarks = landmarks_of(match_, board_.profile());
  for (std::size_t a = 0; a < mixture.size(); ++a) {
    const Vector strategy = as_vector(mixture[a].strategy);
    const Reply reply = mixture.size() > 1 && a % (1 + mixture.size() / max_polished) == 0
                            ? polish(seat, strategy, landmarks)
                            : Reply{strategy, seat.payoff(strategy)};
    responses.offer(match_, seat.player(), reply.strategy, reply.payoff);
  }
}

/// Payoffs often jump where a value passes a rival's, and a mixture has many such places.
void Standoff::outbid(Seat& seat, Responses& responses) const {
  constexpr double max_trials = 2e4;
  const int player = seat.player();
  std::vector<double> values;
  for (int rival = 0; rival < match_.players; ++rival) {
    for (const Atom& atom :
         std::span(mixtures_[rival]).first(rival == player ? 0 : mixtures_[rival].size())) {
      for (const double value : atom.strategy) {
        const double hair = 2 * epsilon * std::max(std::abs(value), epsilon);
        values.insert(values.end(), {value - hair, value, value + hair});
      }
    }
  }
  if (static_cast<double>(values.size()) * seat.width() > max_trials) {
    return;
  }
  Reply reply{match_.part(responses.moves, player), responses.best[player]};
  for (int k = 0; k < seat.width(); ++k) {
    try_values(seat, reply, k, values);
  }
  responses.offer(match_, player, reply.strategy, reply.payoff);
}

Examined Standoff::examine(std::optional<Effort> effort) {
  const std::uint64_t before = match_.spent();
  Examined examined{board_.profile(), effort ? respond(board_, *effort) : respond_locally(board_)};
  Responses& responses = examined.responses;
  if (!responses.exhaustive) {
    board_.each_player(2 * polish_evaluations, [&](Seat& seat) {
      polish_atoms(seat, responses);
      outbid(seat, responses);
    });
  }
  responses.payoffs = (responses.payoffs == lost).select(lost, payoffs());
  responses.best = responses.best.max(responses.payoffs);
  responses.gains = (responses.payoffs == lost).select(-lost, responses.best - responses.payoffs);
  examined.checked = effort == Effort::thorough || responses.exhaustive;
  examined.equilibrium =
      responses.gains.isFinite().all() && (responses.gains <= allowances(responses.payoffs)).all();
  if (responses.exhaustive && !match_.rules.noisy) {
    examined.bound = examined.regret();
  }
  examined.evaluations = match_.spent() - before;
  examined.mixtures = mixtures_;
  return examined;
}

Examined Standoff::check(bool approximate) {
  Examined first = examine(Effort::brief);
  Responses& found = first.responses;
  if (first.checked) {
    return first;
  }
  const Vector allowed = allowances(found.payoffs);
  if (first.equilibrium || (approximate && found.gains.isFinite().all())) {
    first.bound = prove(parent_, mixtures_,
                        approximate ? Vector(allowed + 1e-3 * found.gains) : allowed, found);
    first.equilibrium = (found.gains <= allowed).all();
    first.checked = first.bound.has_value();
    if (first.checked) {
      return first;
    }
  }
  Examined second = examine(Effort::thorough);
  for (int player = 0; player < match_.players; ++player) {
    second.responses.offer(match_, player, match_.part(found.moves, player), found.best[player]);
  }
  second.equilibrium = second.equilibrium && first.equilibrium;
  return second;
}

}  // namespace skerry::games
