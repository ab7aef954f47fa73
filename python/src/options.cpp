#include "options.hpp"

#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <cmath>

#include "io/suggest.hpp"
#include "present/choices.hpp"
#include "skerry/error.hpp"

namespace skerry::python {
namespace {

constexpr std::string_view in_full = "The result";

class Keywords {
 public:
  explicit Keywords(const nb::dict& given) : given_(given) {}

  /// Returns whether it was given.
  template <class T>
  bool read(const char* name, T& place) {
    const nb::object value = find(name);
    if (!value.is_none()) {
      convert(name, value, place);
    }
    return !value.is_none();
  }

  template <class T>
  bool choose(const char* name, const present::Choices<T>& choices, T& place) {
    const nb::object value = find(name);
    std::vector<std::string_view> names;
    for (const auto& [word, choice] : choices) {
      if (nb::isinstance<nb::str>(value) && nb::cast<std::string_view>(value) == word) {
        place = choice;
        return true;
      }
      names.push_back(word);
    }
    if (!value.is_none()) {
      throw Error(fault(name, value, fmt::format("one of '{}'", fmt::join(names, "', '"))));
    }
    return false;
  }

  void refuse_others() const {
    for (const auto [key, value] : given_) {
      if (const auto name = nb::cast<std::string_view>(key);
          std::ranges::count(known_, name) == 0) {
        throw nb::type_error(
            fmt::format("there is no option '{}'; {}", name, io::suggest(name, known_)).c_str());
      }
    }
  }

 private:
  nb::object find(const char* name) {
    known_.emplace_back(name);
    return given_.contains(name) ? nb::object(given_[name]) : nb::none();
  }

  static std::string fault(const char* name, nb::handle value, std::string_view wanted) {
    return fmt::format("{} is {:.60}, but it must be {}", name, nb::repr(value).c_str(), wanted);
  }

  template <class T>
  static void cast(const char* name, nb::handle value, T& place, std::string_view wanted) {
    if (!nb::try_cast(value, place)) {
      throw nb::type_error(fault(name, value, wanted).c_str());
    }
  }

  template <std::integral T>
  static void convert(const char* name, nb::handle value, T& place) {
    // People write a million as 1e6.
    const bool whole = PyFloat_Check(value.ptr()) && std::fmod(nb::cast<double>(value), 1) == 0;
    if (!whole && PyIndex_Check(value.ptr()) == 0) {
      throw nb::type_error(fault(name, value, "a whole number").c_str());
    }
    if (!nb::try_cast(nb::int_(value), place)) {
      throw Error(fault(name, value, fmt::format("from 0 to {}", std::numeric_limits<T>::max())));
    }
  }
  static void convert(const char* name, nb::handle value, bool& place) {
    cast(name, value, place, "True or False");
  }
  static void convert(const char* name, nb::handle value, double& place) {
    cast(name, value, place, "a number");
  }
  static void convert(const char* name, nb::handle value, std::filesystem::path& place) {
    cast(name, value, place, "a file's path");
  }
  static void convert(const char* name, nb::handle value, Bounds& place) {
    std::pair<double, double> ends;
    if (nb::try_cast(value, ends.first)) {
      ends.second = ends.first;
    } else {
      cast(name, value, ends, "a number, or a pair (least, greatest)");
    }
    place = {std::min(ends.first, ends.second), std::max(ends.first, ends.second)};
  }
  template <class T>
  static void convert(const char* name, nb::handle value, std::optional<T>& place) {
    convert(name, value, place.emplace());
  }

  const nb::dict& given_;
  std::vector<std::string_view> known_;
};

template <class Options>
void read_running(Keywords& keywords, Options& options) {
  keywords.read("seed", options.seed);
  keywords.choose("device", present::devices(), options.device);
  keywords.read("threads", options.threads);
  keywords.read("max_time", options.stop.seconds);
  keywords.read("max_evaluations", options.stop.evaluations);
  keywords.read("max_generations", options.stop.generations);
  keywords.read("islands", options.islands);
}

/// Returns the migration, if any of it was given.
template <class Options>
std::optional<Migration> read_common(Keywords& keywords, Options& options) {
  read_running(keywords, options);
  keywords.read("tolerance", options.tolerance);
  keywords.choose("precision", present::precisions(), options.precision);
  keywords.read("population", options.population);
  keywords.choose("selection", present::selections(), options.genetic.selection);
  keywords.read("elite", options.genetic.elite);
  Migration migration;
  const bool topology = keywords.choose("topology", present::topologies(), migration.within);
  const bool interval = keywords.read("migration_interval", migration.interval);
  const bool migrants = keywords.read("migrants", migration.migrants);
  return topology || interval || migrants ? std::optional(migration) : std::nullopt;
}

}  // namespace

present::OptimizeRequest optimize_request(const nb::dict& keywords) {
  Keywords given(keywords);
  OptimizeOptions options;
  options.migration = read_common(given, options).value_or(Migration());
  given.choose("algorithm", present::algorithms(), options.algorithm);
  given.read("target", options.stop.target);
  given.read("patience", options.patience);
  given.read("converge", options.converge);
  given.read("checkpoint", options.checkpoint);
  given.read("mutation", options.differential.weight);
  given.read("recombination", options.differential.crossover);
  given.refuse_others();
  return {options, in_full};
}

present::NashRequest nash_request(const nb::dict& keywords) {
  Keywords given(keywords);
  NashOptions options;
  options.migration = read_common(given, options);
  given.choose("algorithm", present::methods(), options.method);
  given.choose("strategies", present::strategies(), options.strategies);
  given.read("samples", options.samples);
  given.refuse_others();
  return {.options = options, .in_full = in_full};
}

present::PlaceRequest place_request(const nb::dict& keywords) {
  Keywords given(keywords);
  present::PlaceRequest request;
  read_running(given, request);
  given.read("traffic", request.tables.traffic);
  given.read("prices", request.tables.prices);
  given.read("loads", request.tables.loads);
  given.read("max_moves", request.max_moves);
  given.read("headroom", request.headroom);
  given.read("min_gain", request.min_gain);
  if (placement::Goal goal{}; given.choose("goal", present::goals(), goal)) {
    request.goal = goal;
  }
  if (placement::Objective aim{}; given.choose("objective", present::objectives(), aim)) {
    request.search.objective = aim;
  }
  given.choose("algorithm", present::service_methods(), request.search.method);
  given.read("target", request.stop.target);
  given.read("population", request.search.population);
  given.read("crossovers", request.search.crossovers);
  given.read("mutants", request.search.mutants);
  given.refuse_others();
  return request;
}

nb::dict summary_of(const Summary& summary, std::uint64_t seed) {
  nb::dict keys;
  keys["nfev"] = summary.evaluations;
  keys["nit"] = summary.generations;
  keys["stop"] = name(summary.stop);
  keys["seed"] = seed;
  keys["device"] = name(summary.device);
  keys["seconds"] = summary.seconds;
  keys["startup_seconds"] = summary.startup_seconds;
  return keys;
}

}  // namespace skerry::python
