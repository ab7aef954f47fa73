#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "io/suggest.hpp"

namespace skerry::cli {
namespace {

template <class T>
bool parses(const std::string& text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

/// CLI11's own conversions read 010 as octal and -1 as the largest count, and refuse 1e9.
template <class T>
T number(const std::string& option, const std::string& text) {
  T value{};
  double real = 0;
  if (parses(text, value)) {
    return value;
  }
  if constexpr (std::is_integral_v<T>) {
    constexpr auto most = std::numeric_limits<T>::max();
    if (parses(text, real) && real >= 0 && real == std::floor(real) &&
        real < static_cast<double>(most)) {
      return static_cast<T>(real);
    }
    throw CLI::ValidationError(
        fmt::format("{} is '{}', but it must be a whole number up to {}, such as 1000 or 1e6",
                    option, text, most));
  }
  throw CLI::ValidationError(
      fmt::format("{} is '{}', but it must be a number, such as 0.5", option, text));
}

/// Adds options to one section of a command's help.
class Section {
 public:
  Section(CLI::App& app, std::string name) : app_(app), name_(std::move(name)) {}

  void text(const std::string& option, const std::string& kind, const std::string& help,
            const std::function<void(const std::string&)>& set) {
    app_.add_option_function<std::string>(option, set, help)->type_name(kind)->group(name_);
  }

  void flag(const std::string& option, const std::string& help, bool& value) {
    app_.add_flag(option, value, help)->group(name_);
  }

  /// `place()` gives what to assign to.
  template <class T, class Place>
  void value(const std::string& option, const std::string& kind, const std::string& help,
             Place place) {
    text(option, kind, help, [=](const std::string& given) { place() = number<T>(option, given); });
  }

  template <class T, class Place>
  void choice(const std::string& option, const std::vector<std::pair<std::string_view, T>>& choices,
              const std::string& help, Place place) {
    std::vector<std::string_view> names(choices.size());
    std::ranges::transform(choices, names.begin(), [](const auto& pair) { return pair.first; });
    const std::string all = fmt::format("{}", fmt::join(names, "|"));
    text(option, all, help, [=](const std::string& given) {
      const auto found = std::ranges::find(names, given);
      if (found == names.end()) {
        throw CLI::ValidationError(
            fmt::format("{} is '{}', but it must be {}", option, given, all));
      }
      place() = choices[found - names.begin()].second;
    });
  }

 private:
  CLI::App& app_;
  std::string name_;
};

template <class T>
auto in(T& place) {
  return [&place]() -> T& { return place; };
}

void add_common(CLI::App& app, NashOptions& options, Output& output) {
  Section run(app, "Running");
  run.value<std::uint64_t>("--seed", "N", "The same seed gives the same result (default 0)",
                           in(options.seed));
  run.choice<Device>("--device",
                     {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
                     "Where to search (default: by the problem's size)", in(options.device));
  run.value<int>("--threads", "N", "CPU threads (default: one for each core)", in(options.threads));
  run.value<double>("--time", "SECONDS", "Search for up to this long", in(options.stop.seconds));
  run.value<std::uint64_t>("--evaluations", "N", "Search for up to this many evaluations",
                           in(options.stop.evaluations));

  Section show(app, "Output");
  show.flag("--json", "Print the result as one JSON object", output.json);
  show.text("--report", "FILE.html", "Also write a page with charts",
            [&](const std::string& path) { output.report = path; });
  show.flag("--quiet", "Show no progress", output.quiet);
}

void add_search(CLI::App& app, NashOptions& options) {
  Section search(app, "Search");
  const auto migration = [&options]() -> Migration& {
    return options.migration ? *options.migration : options.migration.emplace();
  };
  search.choice<Method>(
      "--algorithm", {{"auto", Method::automatic}, {"coevolution", Method::coevolution}},
      "Accelerated best responses (default), or plain co-evolution", in(options.method));
  search.value<std::uint64_t>("--generations", "N",
                              "Of co-evolution, or of each search for best responses",
                              in(options.stop.generations));
  search.value<int>("--islands", "N", "Islands for each player", in(options.islands));
  search.value<int>("--population", "N", "Individuals on each island", in(options.population));
  search.choice<Topology>(
      "--topology", {{"ring", Topology::ring}, {"full", Topology::full}, {"none", Topology::none}},
      "How a player's islands are connected", [=]() -> auto& { return migration().within; });
  search.value<int>("--migration-interval", "N", "Generations between migrations (default 25)",
                    [=]() -> auto& { return migration().interval; });
  search.value<int>("--migrants", "N", "Individuals that an island sends (default 1)",
                    [=]() -> auto& { return migration().migrants; });
  search.choice<Selection>("--selection",
                           {{"knockout", Selection::knockout},
                            {"tournament", Selection::tournament},
                            {"proportional", Selection::proportional}},
                           "How parents are chosen (default knockout)",
                           in(options.genetic.selection));
  search.value<int>("--elite", "N", "The best that survive unchanged (default 1)",
                    in(options.genetic.elite));
  search.choice<Precision>("--precision", {{"double", Precision::f64}, {"single", Precision::f32}},
                           "Of the search; the check is always double", in(options.precision));
}

CLI::App* add_nash(CLI::App& app, NashCommand& command) {
  CLI::App* nash = app.add_subcommand("nash", "Find an equilibrium of a game, or check one");
  nash->add_option("GAME", command.game, "A game file, in TOML")->type_name("");
  Section game(*nash, "Equilibrium");
  game.text("--check", "PROFILE_JSON",
            R"(Check a profile, such as '{"x": 4, "y": 6}', or a file of one)",
            [&](const std::string& profile) { command.check = profile; });
  game.value<double>("--tolerance", "SHARE",
                     "A gain below this share of what is at stake is none (default 1e-8)",
                     in(command.options.tolerance));
  add_common(*nash, command.options, command.output);
  add_search(*nash, command.options);
  return nash;
}

/// Names the first argument that `app` had no use for.
void refuse_extras(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining();
  if (extras.empty()) {
    return;
  }
  const std::string& extra = extras.front();
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    if (extra.starts_with('-') && option->nonpositional()) {
      names.push_back(option->get_name());
    }
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    names.push_back(command->get_name());
  }
  const std::vector<std::string_view> known(names.begin(), names.end());
  throw CLI::ValidationError(
      fmt::format("unexpected '{}'; {}", extra,
                  known.empty() ? "give one file, and put quotes round anything with spaces"
                                : io::suggest(extra, known)));
}

}  // namespace

std::variant<Exit, NashCommand> parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Evolutionary search on islands, on vector lanes and GPUs", "skerry");
  app.set_version_flag("--version", "skerry " SKERRY_VERSION);
  app.allow_extras();
  app.get_formatter()->column_width(32);
  NashCommand command;
  const CLI::App* nash = add_nash(app, command);
  try {
    app.parse(argc, argv);
    refuse_extras(app);
    refuse_extras(*nash);
    if (command.game.empty()) {
      throw CLI::ValidationError(
          "give a command and its file, as in: skerry nash game.toml (see skerry --help)");
    }
  } catch (const CLI::Success& help) {
    app.exit(help);
    return Exit::answered;
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "skerry: {}\n", error.what());
    return Exit::bad_input;
  }
  return command;
}

}  // namespace skerry::cli
