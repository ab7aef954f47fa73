// What a search returns.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "options.hpp"

namespace skerry {

enum class StopReason : unsigned char {
  generations,
  evaluations,
  time,
  target,
  stall,
  callback,
  interrupted,
  converged,  ///< A tool found what it was looking for.
  exhausted,  ///< A tool ran out of things to try.
  failed,     ///< Every evaluation of a costly problem failed.
};

std::string_view name(StopReason reason);
std::string_view name(Device device);
std::string_view name(Algorithm algorithm);

struct Summary {
  StopReason stop = StopReason::generations;
  Device device = Device::cpu;  ///< The one that ran the search.
  std::uint64_t generations = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  double startup_seconds =
      0;  ///< The part of `seconds` spent opening the GPU and compiling for it.
};

template <class Genome>
struct Champion {
  Genome genome;
  double fitness;  ///< Minus infinity if no genome had a finite one.
  Island island;
};

template <class Genome>
struct Result : Summary {
  std::vector<Champion<Genome>> champions;  ///< The fittest of each kingdom.

  [[nodiscard]] const Genome& best(int kingdom = 0) const { return champions.at(kingdom).genome; }
  [[nodiscard]] double fitness(int kingdom = 0) const { return champions.at(kingdom).fitness; }
};

}  // namespace skerry
