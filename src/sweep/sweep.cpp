// The public entry points.
#include "skerry/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <thread>

#include "engine/require.hpp"
#include "io/files.hpp"
#include "io/source.hpp"
#include "nash/tidy.hpp"
#include "sweep/campaign.hpp"

namespace skerry {
namespace {

using sweeps::Conditions;
using sweeps::Family;

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;
constexpr double max_value = 1e300;

/// Returns the number of games.
std::size_t check_axes(const std::vector<SweepAxis>& axes) {
  if (axes.empty() || axes.size() > 2) {
    throw Error(fmt::format("a sweep has one or two parameters, and not {}", axes.size()));
  }
  std::size_t games = 1;
  for (const SweepAxis& axis : axes) {
    const std::string name = io::printable(axis.name);
    detail::require_within(fmt::format("FROM for {}", name), axis.from, -max_value, max_value);
    detail::require_within(fmt::format("TO for {}", name), axis.to, -max_value, max_value);
    detail::require_within(fmt::format("STEPS for {}", name), axis.steps,
                           axis.from == axis.to ? 1 : 2, static_cast<int>(Sweep::max_games),
                           "it counts the values, both ends included");
    games *= axis.steps;
  }
  if (games > Sweep::max_games) {
    throw Error(fmt::format("this sweep has {} games, and the limit is {}; use fewer steps", games,
                            Sweep::max_games));
  }
  return games;
}

/// The values are those that a person would type: 0.3, and not 0.30000000000000004.
std::vector<double> values_of(const SweepAxis& axis, detail::Run& run) {
  std::vector<double> values(axis.steps, axis.from);
  const double last = axis.steps - 1;
  const double finest = std::abs(axis.to - axis.from) / last / 16;
  run.parallel(values.size() - 1, 50, [&](std::size_t begin, std::size_t end, int /*worker*/) {
    for (std::size_t i = std::max<std::size_t>(begin, 1); i < end; ++i) {
      const double of_from = axis.from * (last - static_cast<double>(i));
      const double of_to = axis.to * static_cast<double>(i);
      const double rounding = 2 * proof::epsilon * (std::abs(of_from) + std::abs(of_to)) / last;
      values[i] = games::roundest((of_from + of_to) / last, std::min(rounding, finest));
    }
  });
  values.back() = axis.to;
  return values;
}

/// So that a range which the file does not allow is refused before any work is spent.
void read_samples(const sweeps::GameFile& file, const Sweep& sweep, bool batched) {
  const std::size_t inner = sweep.values.back().size();
  const std::size_t outer = sweep.rows.size() / inner;
  std::vector<sweeps::GameId> games{inner - 1, (outer - 1) * inner, outer * inner - 1};
  for (std::size_t i = 1; i < 4 && !batched; ++i) {
    games.insert(games.end(), {std::min(i, inner - 1), std::min(i, outer - 1) * inner});
  }
  std::ranges::sort(games);
  games.erase(std::ranges::unique(games).begin(), games.end());
  std::erase(games, 0);
  for (const sweeps::GameId game : games) {
    static_cast<void>(file.read(game));
  }
}

std::unique_ptr<const Conditions> conditions_of(const Family* family) {
  try {
    return family == nullptr ? nullptr : std::make_unique<Conditions>(*family);
  } catch (const Error&) {
    return nullptr;  // Their derivatives pass a limit on formulas.
  }
}

/// Passes a halt on to the games that are being solved alone, and reports progress.
void watch(const std::stop_token& ended, const detail::Run& run, std::atomic<bool>& halt,
           const sweeps::Ledger& ledger, const SweepOptions& options) {
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  while (!never.wait_for(lock, ended, std::chrono::milliseconds(10),
                         [&] { return ended.stop_requested(); })) {
    halt = run.must_halt();
    if (options.progress) {
      options.progress(ledger.done, run.seconds());
    }
  }
}

}  // namespace

Sweep sweep_text(const std::string& text, const std::string& name,
                 const std::vector<SweepAxis>& axes, const SweepOptions& options) {
  const NashOptions& each = options.nash;
  detail::Run run(each.threads, each.stop);
  Sweep result;
  result.rows.resize(check_axes(axes));
  result.axes = axes;
  for (const SweepAxis& axis : axes) {
    result.values.push_back(values_of(axis, run));
  }
  const sweeps::GameFile file(text, name, result);
  const Game first = file.read(0);
  if (options.start) {
    options.start(first);
  }
  const bool follows = each.method == Method::automatic && each.strategies != Strategies::mixed;
  const auto family = follows ? file.read_family(first) : nullptr;
  const auto conditions = conditions_of(family.get());
  read_samples(file, result, conditions != nullptr);

  sweeps::Ledger ledger(result, first, conditions.get());
  std::atomic<bool> halt = false;
  sweeps::Alone alone(file, ledger, each, halt);
  sweeps::Campaign campaign(result, conditions.get(), ledger, alone, run, each);
  {
    const std::jthread watcher(
        [&](const std::stop_token& ended) { watch(ended, run, halt, ledger, options); });
    campaign.solve();
  }
  ledger.close();

  const bool answered = std::ranges::all_of(
      result.rows, [](const SweepRow& row) { return row.equilibrium || row.approximate; });
  const StopReason end = answered ? StopReason::converged : StopReason::exhausted;
  static_cast<Summary&>(result) = {
      ledger.done < result.rows.size() ? run.halted().value_or(end) : end,
      campaign.device(),
      alone.generations,
      campaign.evaluations(),
      run.seconds(),
      run.startup_seconds()};
  return result;
}

Sweep sweep(const std::filesystem::path& file, const std::vector<SweepAxis>& axes,
            const SweepOptions& options) {
  return sweep_text(io::read_file(file, max_file_bytes), file.string(), axes, options);
}

}  // namespace skerry
