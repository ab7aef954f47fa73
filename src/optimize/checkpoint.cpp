#include "optimize/checkpoint.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "io/files.hpp"
#include "skerry/error.hpp"

namespace skerry::detail {
namespace {

constexpr std::size_t max_bytes = std::size_t{1} << 36;

std::string hash_of(const Start& start) {
  return digest(fmt::format("{:a}", fmt::join(start.x, " ")));
}

}  // namespace

std::string identity_of(const Problem& problem) {
  const Goals& goals = problem.goals();
  std::string text = fmt::format("{} {} {} {}\n", goals.objectives, goals.inequalities,
                                 goals.equalities, problem.costly);
  for (const Variable& variable : problem.variables()) {
    text += fmt::format("{} {} {:a} {:a} {:a} {}\n", static_cast<int>(variable.kind), variable.size,
                        variable.bounds.lower, variable.bounds.upper,
                        fmt::join(variable.choices, " "), fmt::join(variable.labels, "\t"));
  }
  return digest(text + (problem.model() ? problem.model()->identity() : ""));
}

std::vector<std::pair<std::string_view, std::string>> settings_of(const OptimizeOptions& options) {
  constexpr std::array topologies{"none", "ring", "full"};
  constexpr std::array selections{"knockout", "tournament", "proportional"};
  const auto text = [](const auto& value) { return fmt::format("{}", value); };
  const auto either = [&](std::optional<int> value) { return value ? text(*value) : "unset"; };
  const auto span = [](Bounds bounds) { return fmt::format("{}:{}", bounds.lower, bounds.upper); };
  return {{"seed", text(options.seed)},
          {"algorithm", text(name(options.algorithm))},
          {"precision", options.precision == Precision::f32 ? "single" : "double"},
          {"islands", either(options.islands)},
          {"population", either(options.population)},
          {"tolerance", text(options.tolerance)},
          {"topology", topologies.at(static_cast<int>(options.migration.within))},
          {"migration interval", text(options.migration.interval)},
          {"migrants", text(options.migration.migrants)},
          {"selection", selections.at(static_cast<int>(options.genetic.selection))},
          {"tournament", text(options.genetic.tournament)},
          {"elite", text(options.genetic.elite)},
          {"chance of crossover", text(options.genetic.crossover)},
          {"chance of mutation", text(options.genetic.mutation)},
          {"weight", span(options.differential.weight)},
          {"crossover", span(options.differential.crossover)}};
}

std::string save_search(const Problem& problem, const OptimizeOptions& options, Venue venue,
                        Campaign& campaign) {
  Archive archive;
  std::string identity = identity_of(problem);
  archive("problem", identity);
  archive.within("settings", [&] {
    for (auto& [setting, value] : settings_of(options)) {
      archive(setting, value);
    }
  });
  std::string starts;
  for (const Start& start : problem.starts) {
    starts += hash_of(start);
  }
  archive("starts", starts);
  archive("venue", venue);
  archive("search", campaign);
  return archive.bytes();
}

SavedSearch::SavedSearch(std::string name, std::string_view bytes, const Problem& problem,
                         const OptimizeOptions& options)
    : name_(std::move(name)) {
  try {
    archive_ = Archive(bytes);
    std::string saved;
    archive_("problem", saved);
    if (saved != identity_of(problem)) {
      throw Error("it is from another problem");
    }
    archive_.within("settings", [&] {
      for (const auto& [setting, value] : settings_of(options)) {
        archive_(setting, saved);
        if (saved != value) {
          throw Error(fmt::format("its {} is {}, and this run's is {}", setting, saved, value));
        }
      }
    });
    archive_("starts", saved);
    // One with outputs is from a log, which has grown since.
    for (const Start& start : problem.starts) {
      if (start.outputs.empty() && saved.find(hash_of(start)) == std::string::npos) {
        throw Error("it is past its start, and this run has a new starting point");
      }
    }
    archive_("venue", venue_);
  } catch (const Error& error) {
    refuse(error.what());
  }
}

void SavedSearch::restore(Campaign& campaign) {
  try {
    archive_("search", campaign);
  } catch (const Error& error) {
    refuse(error.what());
  }
}

void SavedSearch::refuse(std::string_view why) const {
  throw Error(fmt::format("cannot go on from {}: {}. It is left as it is", name_, why));
}

std::optional<SavedSearch> open_checkpoint(const Problem& problem, const OptimizeOptions& options) {
  if (!options.checkpoint) {
    return std::nullopt;
  }
  const std::filesystem::path& path = *options.checkpoint;
  io::require_writable(path);
  if (!std::filesystem::exists(path)) {
    return std::nullopt;
  }
  if (!std::filesystem::is_regular_file(path)) {
    throw Error(fmt::format("the checkpoint {} must be an ordinary file", path.string()));
  }
  return SavedSearch(path.string(), io::read_file(path, max_bytes), problem, options);
}

}  // namespace skerry::detail
