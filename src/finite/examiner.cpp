#include "finite/examiner.hpp"

#include <algorithm>
#include <cmath>

#include "finite/bimatrix.hpp"

namespace skerry::finite {
namespace {

/// The first convergent of the continued fraction that is within `error`, if it is short.
std::optional<Rational> short_fraction(double value, double error, double max_denominator) {
  std::pair<double, double> numerator{1, 0};
  std::pair<double, double> denominator{0, 1};
  for (double rest = value;; rest = 1 / (rest - std::floor(rest))) {
    numerator = {std::floor(rest) * numerator.first + numerator.second, numerator.first};
    denominator = {std::floor(rest) * denominator.first + denominator.second, denominator.first};
    if (!(denominator.first <= max_denominator)) {
      return std::nullopt;
    }
    if (std::abs(numerator.first / denominator.first - value) <= error) {
      return Rational(numerator.first) / denominator.first;
    }
  }
}

template <class F>
std::optional<Profile> converted(const Mixed& mixed, F convert) {
  Profile profile;
  for (const std::vector<double>& own : mixed) {
    std::vector<Rational> weights;
    for (const double probability : own) {
      const std::optional<Rational> weight =
          probability >= 0 && probability < 2 ? convert(probability) : std::nullopt;
      if (!weight) {
        return std::nullopt;
      }
      weights.push_back(*weight);
    }
    if (profile.emplace_back(in_proportion(weights)).denominator == 0) {
      return std::nullopt;
    }
  }
  return profile;
}

}  // namespace

FiniteAssessment Examiner::examine(const Profile& profile) {
  FiniteAssessment assessment = assess(payoffs_, profile, tolerance_);
  ++examined_;
  double profiles = 1;
  double rows = 0;
  for (const std::vector<double>& own : assessment.profile) {
    const auto used = static_cast<double>(own.size() - std::ranges::count(own, 0));
    profiles *= std::max(used, 1.0);
    rows += static_cast<double>(own.size()) / std::max(used, 1.0);
  }
  effort_.spend(1000 * (profiles * rows + 20));
  if (assessment.bound > 0 && (!best_ || assessment.bound < best_->bound)) {
    best_ = assessment;
  }
  return assessment;
}

std::optional<FiniteAssessment> Examiner::examine(const Candidate& candidate) {
  const std::vector<int>& sizes = payoffs_.table().sizes;
  const Supports& supports = candidate.supports;
  std::optional<FiniteAssessment> found;
  const auto is_exact = [&](const std::optional<Profile>& profile) {
    found = profile ? std::optional(examine(*profile)) : std::nullopt;
    return found && found->bound == 0;
  };
  const auto snapped = [&](double error, double max_denominator) {
    return converted(candidate.profile,
                     [&](double value) { return short_fraction(value, error, max_denominator); });
  };

  const std::vector<int> mixers = movers_of(sizes_of(supports));
  if (std::ranges::any_of(supports, &std::vector<int>::empty)) {
    return std::nullopt;
  }
  if (mixers.empty()) {
    return is_exact(pure_profile(sizes, supports)) ? found : std::nullopt;
  }
  const bool linear =
      mixers.size() == 2 && supports[mixers[0]].size() == supports[mixers[1]].size();
  // A repeated root is found to only half the digits.
  if ((linear && is_exact(indifference(payoffs_, supports, effort_))) ||
      is_exact(snapped(1e-13, 1e6)) || is_exact(snapped(1e-6, 200))) {
    return found;
  }
  if (movers_of(sizes).size() <= 2) {
    return std::nullopt;
  }
  auto profile =
      converted(candidate.profile, [](double value) { return std::optional(exactly(value)); });
  for (; profile; profile = pruned(*profile, 1e-9)) {
    if (found = examine(*profile); found->equilibrium) {
      return found;
    }
  }
  return std::nullopt;
}

FiniteAssessment Examiner::find() {
  const Table& table = payoffs_.table();
  std::optional<FiniteAssessment> found;
  int patience = 2;
  const Judge judge = [&](Candidate& candidate) {
    found = examine(candidate);
    return found || --patience == 0;
  };
  search(table, effort_, judge);
  // Rounding may have hidden what tells the strategies apart.
  if (!found && !effort_.spent()) {
    patience = -1;
    search(sharpened(payoffs_, effort_), effort_, judge);
  }
  if (!found && !effort_.spent() && movers_of(table.sizes).size() == 2) {
    if (const auto profile = pivot_exactly(payoffs_, all_of(table.sizes), effort_)) {
      found = examine(*profile);
    }
  }
  return or_best(found);
}

FiniteAssessment Examiner::find_pure() {
  std::optional<FiniteAssessment> found;
  const Judge judge = [&](Candidate& candidate) {
    return (found = examine(candidate)).has_value();
  };
  if (!scan_pure(payoffs_.table(), effort_, judge)) {
    scan_pure(sharpened(payoffs_, effort_), effort_, judge);
  }
  return or_best(found);
}

FiniteAssessment Examiner::or_best(const std::optional<FiniteAssessment>& found) {
  if (found) {
    return *found;
  }
  const std::vector<int>& sizes = payoffs_.table().sizes;
  return best_ ? *best_ : examine(pure_profile(sizes, all_of(sizes)));
}

}  // namespace skerry::finite
