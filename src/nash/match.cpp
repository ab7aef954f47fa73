#include "nash/match.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/require.hpp"

namespace skerry::games {
namespace {

/// The first draw's key is one that no search has.
std::shared_ptr<const detail::Payoffs> first_draw(const detail::Rulebook& rules,
                                                  const NashOptions& options, detail::Run& run) {
  const auto own =
      rules.payoffs->for_run(run, {kernel::make_key(options.seed, 0), samples_of(rules, options)});
  return own ? own : rules.payoffs;
}

double count_values(const detail::Rulebook& rules, int variable) {
  const double range = rules.box.uppers[variable] - rules.box.lowers[variable];
  if (!rules.discrete(variable)) {
    return range > 0 ? -lost : 1;
  }
  const std::vector<double>& choices = rules.domains[variable].choices;
  return choices.empty() ? range + 1 : static_cast<double>(choices.size());
}

/// A game with few profiles can afford many samples of each.
int costly_samples(const detail::Rulebook& rules) {
  double profiles = 1;
  for (int k = 0; k < rules.box.size(); ++k) {
    profiles *= count_values(rules, k);
  }
  return static_cast<int>(std::clamp(400 / profiles, 4.0, 100.0));
}

}  // namespace

Match::Ledger::Ledger(const NashOptions& given, bool noisy)
    : options(given), run(given.threads, given.stop), max_evaluations(given.stop.evaluations) {
  detail::require_within("tolerance", options.tolerance, 0, 1);
  // Digits beyond these would only fit the samples' luck.
  options.tolerance = std::max(options.tolerance, noisy ? 1e-4 : 0);
}

Match::Match(const std::shared_ptr<Ledger>& ledger, const detail::Rulebook& the_rules,
             std::shared_ptr<const detail::Payoffs> payoffs)
    : ledger_(ledger),
      payoffs_(payoffs ? std::move(payoffs) : first_draw(the_rules, ledger->options, ledger->run)),
      options(ledger->options),
      rules(the_rules),
      box(rules.box),
      objective(*payoffs_),
      players(box.kingdoms()),
      lower(as_vector(box.lowers)),
      upper(as_vector(box.uppers)),
      range((upper > lower).select(upper - lower, 1)),
      frugal(rules.costly || rules.noisy),
      run(ledger->run),
      evaluations(ledger->evaluations),
      generations(ledger->generations),
      latest_regret(ledger->latest_regret),
      out_of_evaluations(ledger->out_of_evaluations) {}

Match::Match(const Game& game, const NashOptions& the_options)
    : Match(std::make_shared<Ledger>(the_options, game.rules().noisy), game.rules(), nullptr) {
  ledger_->original = &objective;
}

Match::Match(Match& parent, const detail::Rulebook& the_rules,
             std::shared_ptr<const detail::Payoffs> payoffs)
    : Match(parent.ledger_, the_rules, std::move(payoffs)) {
  deceptive = parent.deceptive;
}

void Match::checkpoint(std::uint64_t planned) const {
  if (const auto reason = run.halted()) {
    throw Halt{*reason};
  }
  if (const auto most = ledger_->max_evaluations; most && spent() + planned > *most) {
    out_of_evaluations = true;
    throw Halt{StopReason::evaluations};
  }
}

void Match::lift_limits() {
  ledger_->max_evaluations.reset();
  run.lift_time_limit();
}

void Match::choose_device(double core_seconds) {
  const auto code = objective.gpu_code();
  if (options.device == Device::cuda && !code && (frugal || !rules.plain())) {
    throw Error(
        "the GPU runs formulas, and lambdas with no constraints, integers or noise; this game "
        "needs the CPU");
  }
  device = detail::choose_device(options.device, code, core_seconds, run);
}

void Match::report(std::string_view stage, std::uint64_t pending_evaluations) const {
  if (options.progress) {
    options.progress({stage, spent() + pending_evaluations, run.seconds(), latest_regret});
  }
}

std::uint64_t Match::spent() const { return ledger_->original->calls().value_or(evaluations); }

double Match::work_seconds() const {
  return static_cast<double>(ledger_->overhead) * 1e-9 +
         static_cast<double>(evaluations) * 1e-9 *
             detail::nanoseconds_each({box, *ledger_->original});
}

double Match::snap(int variable, double value) const {
  // In this order, NaN becomes a bound.
  value = std::min(std::max(lower[variable], value), upper[variable]);
  const std::vector<double>& choices = rules.domains[variable].choices;
  if (choices.empty()) {
    return std::floor(value + 0.5);
  }
  const auto above = std::ranges::lower_bound(choices, value);
  return above != choices.begin() && value - *(above - 1) < *above - value ? *(above - 1) : *above;
}

Vector Match::clamp(const Vector& profile) const {
  Vector inside = profile.isNaN().select(lower, profile.max(lower).min(upper));
  for (int k = 0; k < std::ssize(rules.domains); ++k) {
    inside[k] = rules.discrete(k) ? snap(k, inside[k]) : inside[k];
  }
  return inside;
}

Vector Match::random_profile(Random& random) const {
  return clamp(Vector::NullaryExpr(box.size(), [&](Eigen::Index index) {
    const auto k = static_cast<int>(index);
    const double share = random.uniform();
    return rules.discrete(k) ? nth_value(k, static_cast<std::int64_t>(share * values_of(k)))
                             : lower[k] + (upper[k] - lower[k]) * share;
  }));
}

double Match::values_of(int variable) const { return count_values(rules, variable); }

double Match::strategies_of(int player) const {
  double count = 1;
  for (int k = box.offsets[player]; k < box.offsets[player + 1] && count < -lost; ++k) {
    count *= values_of(k);
  }
  return count;
}

double Match::nth_value(int variable, std::int64_t number) const {
  return rules.discrete(variable) && !rules.domains[variable].choices.empty()
             ? rules.domains[variable].choices[number]
             : lower[variable] + static_cast<double>(number);
}

int samples_of(const detail::Rulebook& rules, const NashOptions& options) {
  if (options.samples && !rules.noisy) {
    throw Error("samples are for noisy payoffs, and this game's are not");
  }
  const int samples = options.samples.value_or(rules.costly ? costly_samples(rules) : 1000);
  detail::require_within("samples", samples, 1, 10'000'000);
  return rules.noisy ? samples : 1;
}

Vector spans_at(const Match& match, const Vector& profile) {
  const Vector size = profile.abs().max(1);
  return (match.range > 1e6 * size).select(100 * size, match.range);
}

Vector sizes_of(const Match& match, const Vector& profile) {
  const Vector own = profile.abs().min(match.range);
  const Vector lent = (match.range * (own / match.range).maxCoeff()).min(own.maxCoeff());
  return own + 0.1 * lent.min((1e3 * own).max(1));
}

double last_digits(const Match& match) {
  return std::max(match.options.tolerance / 10, 16 * std::numeric_limits<double>::epsilon());
}

}  // namespace skerry::games
