// The equilibria that a census has met: which candidates are new, and which lie on a continuum.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "nash/census.hpp"

namespace skerry::games {

class Roll {
 public:
  enum class Outcome : std::uint8_t { added, known, refuted };

  Roll(Match& match, Examiner& examiner, Census& census)
      : match_(match), examiner_(examiner), census_(census) {}

  /// Checks a candidate unless it is known, and lists it if it passes. Of those on continua, it
  /// lists a few that are `variational` and a few that are not.
  Outcome offer(const Vector& profile, bool variational);

  [[nodiscard]] bool is_full() const;
  [[nodiscard]] const std::vector<std::vector<double>>& profiles() const { return profiles_; }
  /// The best responses to the latest candidate that was refuted.
  [[nodiscard]] const Vector& objection() const { return objection_; }

  /// Whether the two differ by less than a census can tell.
  [[nodiscard]] bool coincide(const Vector& a, const Vector& b) const;

 private:
  /// At a glance: within the tolerance, or `exactly` within rounding.
  [[nodiscard]] bool looks_settled(const Vector& profile, bool exactly) const;
  [[nodiscard]] Vector at_origin_if_alike(const Vector& candidate) const;
  [[nodiscard]] bool is_known(const Vector& candidate) const;
  [[nodiscard]] std::optional<double> neighbour(const Vector& equilibrium, const Vector& step,
                                                double most) const;
  [[nodiscard]] bool lies_on_continuum(const Vector& equilibrium) const;

  Match& match_;
  Examiner& examiner_;
  Census& census_;
  std::vector<std::vector<double>> profiles_;
  std::array<std::vector<Vector>, 2> representatives_;
  Vector objection_;
};

}  // namespace skerry::games
