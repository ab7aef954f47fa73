// How a search runs, and when it stops.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "kernel/settings.hpp"

namespace skerry {

enum class Device : unsigned char {
  automatic,  ///< Whichever should answer sooner, judged from the problem's size.
  cpu,
  cuda,  ///< An error where there is no GPU.
};

enum class Precision : unsigned char { f64, f32 };

/// A run between two epochs.
struct Progress {
  std::uint64_t generations = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  std::span<const double> fitness;  ///< The best in each kingdom.
};

/// A run stops at the first of these that holds. With none of them set, it runs 1000 generations.
struct Stop {
  std::optional<std::uint64_t> generations{};
  std::optional<std::uint64_t> evaluations{};  ///< `nash` looks at it only between its steps.
  std::optional<double> seconds{};
  std::optional<double> target{};        ///< Every kingdom has reached this fitness.
  std::optional<std::uint64_t> stall{};  ///< No kingdom has improved for this many generations.
  std::function<bool(const Progress&)> callback{};  ///< Called after each epoch; true stops.
  const std::atomic<bool>* interrupt = nullptr;     ///< Another thread or a signal may set it.
};

struct Options {
  std::uint64_t seed = 0;
  Device device = Device::automatic;
  int threads = 0;  ///< 0 is one for each core. The result does not depend on it.
  int kingdoms = 1;
  int islands = 8;       ///< In each kingdom.
  int population = 128;  ///< On each island.
  Migration migration{};
  Algorithm algorithm = Algorithm::genetic;
  Genetic genetic{};
  Differential differential{};
  Stop stop{};
};

}  // namespace skerry
