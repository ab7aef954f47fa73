// How a game's equilibrium moves with one or two of its parameters.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nash.hpp"

namespace skerry {

struct SweepAxis {
  std::string name;  ///< A parameter, or an entry of one such as `cost[2]`.
  double from = 0;
  double to = 1;
  int steps = 2;  ///< How many values, evenly spaced, with both ends among them.
};

struct SweepOptions {
  /// `stop.seconds` is for the whole sweep, and any other limit for each game that is solved alone.
  /// Its `progress` is not called.
  NashOptions nash{};
  /// Called once, before any game is solved, with the first of them. It may throw.
  std::function<void(const Game&)> start{};
  /// Called now and then, on a thread of its own, with the games done and the seconds so far.
  std::function<void(std::size_t, double)> progress{};
};

/// One game's verdict, as in an `Assessment`.
struct SweepRow {
  double regret = std::numeric_limits<double>::quiet_NaN();
  double bound = std::numeric_limits<double>::quiet_NaN();  ///< If it is proved.
  Evidence evidence = Evidence::unchecked;
  bool done = false;  ///< Not if the sweep was stopped before this game.
  bool equilibrium = false;
  bool approximate = false;
  bool mixed = false;
  std::optional<bool> variational{};
};

/// One comparison in a constraint.
struct SweepPrice {
  int constraint = 0;         ///< Its place in `Sweep::constraints`.
  std::optional<int> player;  ///< None for a shared one.
  int part = 0;

  auto operator<=>(const SweepPrice&) const = default;
};

/// A row for each game. With two parameters, the second changes from one row to the next.
struct Sweep : Summary {
  static constexpr std::size_t max_games = 10'000'000;
  static constexpr std::size_t max_numbers = 250'000'000;  ///< Variables, payoffs and prices.

  std::vector<SweepAxis> axes;
  std::vector<std::vector<double>> values;  ///< For each axis.

  std::string title;
  /// Where counts or sizes vary, these have the greatest, and NaN stands for what a game lacks.
  std::vector<Role> roles;
  std::vector<std::string> constraints;
  std::vector<SweepPrice> price_list;
  std::size_t variables = 0;
  std::size_t players = 0;

  std::vector<SweepRow> rows;
  std::vector<double> numbers;  ///< Each row's profile, payoffs and prices.
  /// For the mixed rows. Strategies are laid out as `roles` says.
  std::map<std::size_t, std::vector<Mixture>> mixtures;
  std::map<std::size_t, std::string> failures;  ///< Why a game could not be read or run.
  std::size_t alone = 0;                        ///< The games that the batch left to `nash`.

  [[nodiscard]] std::size_t width() const { return variables + players + price_list.size(); }
  [[nodiscard]] double parameter(std::size_t row, std::size_t axis) const {
    const std::size_t inner = values.back().size();
    return values[axis][axis + 1 == values.size() ? row % inner : row / inner];
  }
  /// For a mixed row, each variable's mean.
  [[nodiscard]] std::span<const double> profile(std::size_t row) const {
    return std::span(numbers).subspan(row * width(), variables);
  }
  [[nodiscard]] std::span<const double> payoffs(std::size_t row) const {
    return std::span(numbers).subspan(row * width() + variables, players);
  }
  /// NaN where no one price is right.
  [[nodiscard]] std::span<const double> prices(std::size_t row) const {
    return std::span(numbers).subspan(row * width() + variables + players, price_list.size());
  }
};

/// Solves and checks the game of a file for every combination of the axes' values.
Sweep sweep(const std::filesystem::path& file, const std::vector<SweepAxis>& axes,
            const SweepOptions& options = {});
/// The same for a file's text. Errors call it `name`.
Sweep sweep_text(const std::string& text, const std::string& name,
                 const std::vector<SweepAxis>& axes, const SweepOptions& options = {});

}  // namespace skerry
