// A profile, and what is known of the deviations from it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nash/responses.hpp"

namespace skerry::games {

struct Examined {
  Vector profile;
  Responses responses;
  bool checked = false;
  bool equilibrium = false;
  std::optional<double> bound{};  ///< On every gain, if one is proved.
  std::uint64_t evaluations = 0;  ///< That its check made.

  std::vector<Mixture> mixtures{};  ///< If there are any, `profile` has their likeliest atoms.
  bool approximate = false;
  std::optional<Bounds> interval{};  ///< Of the regret, where payoffs are noisy.
  bool priced_alike = false;  ///< Whether it was found with one price for all on shared limits.

  [[nodiscard]] bool answers() const { return equilibrium || approximate; }
  [[nodiscard]] double regret() const { return responses.gains.maxCoeff(); }
};

}  // namespace skerry::games
