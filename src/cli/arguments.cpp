#include "cli/arguments.hpp"

#include <span>

#include "cli/section.hpp"
#include "io/numbers.hpp"
#include "io/suggest.hpp"
#include "present/choices.hpp"

namespace skerry::cli {
namespace {

template <class Options>
void add_common(CLI::App& app, Options& options, Output& output) {
  Section run(app, "Running");
  run.value<std::uint64_t>("--seed", "N", "The same seed gives the same result (default 0)",
                           in(options.seed));
  run.choice("--device", present::devices(), "Where to search (default: by the problem's size)",
             in(options.device));
  run.value<int>("--threads", "N", "CPU threads (default: one for each core)", in(options.threads));
  run.value<double>("--time", "SECONDS", "Search for up to this long", in(options.stop.seconds));
  run.value<std::uint64_t>("--evaluations", "N", "Search for up to this many evaluations",
                           in(options.stop.evaluations));

  Section show(app, "Output");
  show.flag("--json", "Print the result as one JSON object", output.json);
  show.file("--report", "FILE.html", "Also write a page with charts", output.report);
  show.flag("--quiet", "Show no progress", output.quiet);
}

/// `migration()` gives the migration settings.
template <class Options, class Place>
void add_islands(Section& search, Options& options, Place migration) {
  search.value<int>("--islands", "N", "How many islands; in a game, for each player",
                    in(options.islands));
  search.value<int>("--population", "N", "Individuals on each island", in(options.population));
  search.choice("--topology", present::topologies(), "How islands are connected",
                [=]() -> auto& { return migration().within; });
  search.value<int>("--migration-interval", "N", "Generations between migrations (default 25)",
                    [=]() -> auto& { return migration().interval; });
  search.value<int>("--migrants", "N", "Individuals that an island sends (default 1)",
                    [=]() -> auto& { return migration().migrants; });
  search.choice("--selection", present::selections(), "How parents are chosen (default knockout)",
                in(options.genetic.selection));
  search.value<int>("--elite", "N", "The best that survive unchanged (default 1)",
                    in(options.genetic.elite));
  search.choice("--precision", present::precisions(), "Of the search; its result is always double",
                in(options.precision));
}

SweepAxis read_axis(const std::string& given) {
  const std::size_t equals = given.find('=');
  const std::vector<std::string> parts = CLI::detail::split(given.substr(equals + 1), ':');
  if (equals == std::string::npos || equals == 0 || parts.size() != 3) {
    throw CLI::ValidationError(
        fmt::format("--sweep is '{}', but it must be NAME=FROM:TO:STEPS, such as cost=0:2.5:101; "
                    "give it again for a second parameter",
                    given));
  }
  const auto part = [&](int i) { return std::string(io::trim(parts[i])); };
  return {std::string(io::trim(std::string_view(given).substr(0, equals))),
          number<double>("--sweep's FROM", part(0)), number<double>("--sweep's TO", part(1)),
          number<int>("--sweep's STEPS", part(2))};
}

CLI::App* add_nash(CLI::App& app, NashCommand& command) {
  CLI::App* nash = app.add_subcommand("nash", "Find an equilibrium of a game, or check one");
  nash->add_option("GAME", command.game, "A game file, in TOML")->type_name("");
  Section game(*nash, "Equilibrium");
  game.text("--check", "PROFILE_JSON",
            R"(Check a profile, such as '{"x": 4, "y": 6}', or a file of one)",
            [&](const std::string& profile) { command.check = profile; });
  game.flag("--all", "List the distinct equilibria", command.all);
  nash->add_option_function<std::vector<std::string>>(
          "--sweep",
          [&](const std::vector<std::string>& axes) {
            std::ranges::transform(axes, std::back_inserter(command.sweep), read_axis);
          },
          "Solve for STEPS values of a parameter, and print CSV. Twice for a grid")
      ->allow_extra_args(false)
      ->type_name("NAME=FROM:TO:STEPS")
      ->group("Equilibrium");
  game.choice("--strategies", present::strategies(),
              "By default pure ones, and failing that mixed ones", in(command.options.strategies));
  game.value<int>("--samples", "N", "Runs of a noisy command for each payoff (default 4)",
                  in(command.options.samples));
  game.value<double>("--tolerance", "SHARE",
                     "A gain below this share of what is at stake is none (default 1e-8)",
                     in(command.options.tolerance));
  add_common(*nash, command.options, command.output);

  NashOptions& options = command.options;
  Section search(*nash, "Search");
  search.choice("--algorithm", present::methods(),
                "Accelerated best responses (default), or plain co-evolution", in(options.method));
  search.value<std::uint64_t>("--generations", "N",
                              "Of co-evolution, or of each search for best responses",
                              in(options.stop.generations));
  add_islands(search, options, [&options]() -> Migration& {
    return options.migration ? *options.migration : options.migration.emplace();
  });
  return nash;
}

CLI::App* add_optimize(CLI::App& app, OptimizeCommand& command) {
  CLI::App* optimize =
      app.add_subcommand("optimize", "Find the best point, or the best trade-offs");
  optimize->alias("optimise");
  optimize->add_option("PROBLEM", command.problem, "A problem file, in TOML")->type_name("");
  OptimizeOptions& options = command.options;
  Section goal(*optimize, "Goal");
  goal.value<double>("--target", "VALUE", "Stop once the objective is this good",
                     in(options.stop.target));
  goal.value<std::uint64_t>("--patience", "N",
                            "Stop after this many evaluations with no improvement",
                            in(options.patience));
  goal.value<double>("--tolerance", "AMOUNT", "How far off an equality may be (default 1e-7)",
                     in(options.tolerance));
  Section files(*optimize, "Files");
  files.file("--start", "JSON|FILE",
             R"(Points to start from: '{"x": 4}', or a file of JSON or CSV)", command.start);
  files.file("--checkpoint", "FILE", "Keep the search here, and go on from it if it exists",
             options.checkpoint);
  files.file("--log", "FILE.csv", "Add each run of the command, and start from those it has",
             command.log);
  files.file("--front", "FILE.csv", "Also write the solutions, with the knee marked",
             command.front);
  add_common(*optimize, options, command.output);

  Section search(*optimize, "Search");
  search.choice("--algorithm", present::algorithms(),
                "The default is a portfolio that adapts to the problem", in(options.algorithm));
  search.value<std::uint64_t>("--generations", "N", "Search for up to this many generations",
                              in(options.stop.generations));
  add_islands(search, options, in(options.migration));
  search.interval("--weight", "Of differential evolution (default 0.4:0.9)",
                  options.differential.weight);
  search.interval("--crossover", "Differential evolution's rate (default 0.9)",
                  options.differential.crossover);
  return optimize;
}

CLI::App* add_place(CLI::App& app, PlaceCommand& command) {
  CLI::App* place = app.add_subcommand("place", "Plan where a cluster's pods should run");
  place
      ->add_option("FILE", command.files,
                   "Kubernetes objects in JSON or YAML, or services in TOML; - is standard input")
      ->type_name("");
  present::PlaceRequest& request = command.request;
  Section goal(*place, "Goal");
  goal.choice("--goal", present::goals(), "By default a plan for each that has something to gain",
              in(request.goal));
  goal.value<int>("--max-moves", "N", "Move at most this many running pods", in(request.max_moves));
  goal.value<double>("--headroom", "SHARE", "Leave this share of each node free (default 0)",
                     in(request.headroom));
  goal.value<double>("--min-gain", "SHARE", "Move nothing for less than this (default 0.01)",
                     in(request.min_gain));
  Section files(*place, "Files");
  files.file("--traffic", "CSV", "With columns from, to, traffic", request.tables.traffic);
  files.file("--prices", "CSV", "With columns node, price", request.tables.prices);
  files.file("--loads", "CSV", "Sets replicas, from columns workload, load, per_replica, min, max",
             request.tables.loads);
  files.file("--kubectl", "DIR", "Write each plan's patches and scripts here", command.kubectl);
  add_common(*place, request, command.output);
  Section(*place, "Running").value<int>("--islands", "N", "How many islands", in(request.islands));

  Section search(*place, "For services in TOML");
  search.choice("--objective", present::objectives(), "What to minimise (default weighted)",
                in(request.search.objective));
  search.value<double>("--target", "VALUE", "Stop once the objective is this good",
                       in(request.stop.target));
  search.choice("--algorithm", present::service_methods(),
                "The genetic algorithm with local improvement (default), or without",
                in(request.search.method));
  search.value<std::uint64_t>("--generations", "N", "Search for up to this many generations",
                              in(request.stop.generations));
  search.value<int>("--population", "N", "Individuals on each island",
                    in(request.search.population));
  search.value<int>("--crossovers", "N", "In each generation", in(request.search.crossovers));
  search.value<int>("--mutants", "N", "In each generation", in(request.search.mutants));
  return place;
}

CLI::App* add_shrink(CLI::App& app, ShrinkCommand& command) {
  using Objective = ShrinkOptions::Objective;
  using Method = ShrinkOptions::Method;
  CLI::App* shrink = app.add_subcommand("shrink", "Compile to fewer bytes than clang -Oz does");
  ShrinkOptions& options = command.options;
  shrink
      ->add_option_function<std::vector<std::string>>(
          "FILE", [&](const auto& files) { options.files.assign(files.begin(), files.end()); },
          "C, C++, .bc or .ll files, or a compile_commands.json")
      ->type_name("");
  shrink->footer("Flags for clang go last, after --");
  Section files(*shrink, "Files");
  files.file("-o,--output", "OUT.o", "Link the files into this one object", options.object);
  files.file("--lock", "FILE", "Compile each on its own, and write their orders for skerry launch",
             options.lock);
  shrink->add_option("--export", options.exports, "Keep only these symbols visible, such as main")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("NAME,...")
      ->group("Files");
  files.text("--test", "COMMAND", "A winner must pass this; {} stands for its file",
             [&](const std::string& test) { options.test = test; });
  add_common(*shrink, options, command.output);

  Section search(*shrink, "Search");
  search.choice<Objective>("--objective",
                           {{"bytes", Objective::bytes}, {"instructions", Objective::instructions}},
                           "What to minimise (default bytes)", in(options.objective));
  search.choice<Method>("--algorithm", {{"islands", Method::islands}, {"random", Method::random}},
                        "Islands (default), or random orders", in(options.method));
  search.value<double>("--patience", "RATIO",
                       "Of random: steps in vain, over the number of passes (default 1.25)",
                       in(options.patience));
  search.value<int>("--islands", "N", "How many work at once", in(options.islands));
  return shrink;
}

CLI::App* add_launch(CLI::App& app, LaunchCommand& command) {
  CLI::App* launch =
      app.add_subcommand("launch", "Run a compiler with the orders that shrink found");
  Section(*launch, "Options")
      .file("--lock", "FILE", "By default skerry.lock, in or above the source's folder",
            command.lock);
  launch->footer("The compiler and its arguments go last, as in: skerry launch clang-19 -c main.c");
  return launch;
}

/// Where the arguments begin that are a compiler's, and so must not be parsed.
int own_arguments(std::span<const char* const> all) {
  const auto is = [&](std::size_t i, std::string_view word) {
    return i < all.size() && all[i] == word;
  };
  std::size_t end = is(1, "shrink") || is(1, "launch") ? 2 : all.size();
  while (end < all.size() && !is(end, "--") &&
         (is(1, "shrink") || *all[end] == '-' || is(end - 1, "--lock"))) {
    ++end;
  }
  return static_cast<int>(end);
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
  if (app.get_name() == "shrink" && !extra.starts_with("--")) {
    throw CLI::ValidationError(
        fmt::format("unexpected '{}'; flags for clang go last, after --", extra));
  }
  throw CLI::ValidationError(
      fmt::format("unexpected '{}'; {}", extra,
                  known.empty() ? "give one file, and put quotes round anything with spaces"
                                : io::suggest(extra, known)));
}

}  // namespace

Arguments parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Evolutionary search on islands, on vector lanes and GPUs", "skerry");
  app.set_version_flag("--version", "skerry " SKERRY_VERSION);
  app.allow_extras();
  app.get_formatter()->column_width(32);
  NashCommand command;
  const CLI::App* nash = add_nash(app, command);
  OptimizeCommand search;
  const CLI::App* optimize = add_optimize(app, search);
  PlaceCommand placing;
  const CLI::App* place = add_place(app, placing);
  ShrinkCommand shrinking;
  const CLI::App* shrink = add_shrink(app, shrinking);
  LaunchCommand launching;
  const CLI::App* launch = add_launch(app, launching);
  app.require_subcommand(0, 1);
  try {
    const int own = own_arguments({argv, argv + argc});
    const bool marked = own < argc && std::string_view(argv[own]) == "--";
    shrinking.options.flags = launching.words = {argv + own + (marked ? 1 : 0), argv + argc};
    app.parse(own, argv);
    for (const CLI::App* each : {&std::as_const(app), nash, optimize, place, shrink, launch}) {
      refuse_extras(*each);
    }
    if (shrink->parsed()) {
      return shrinking;
    }
    if (launch->parsed()) {
      if (launching.words.empty()) {
        throw CLI::ValidationError(
            "give the compiler and its arguments, as in: skerry launch clang-19 -c main.c");
      }
      return launching;
    }
    if (!placing.files.empty()) {
      return placing;
    }
    if (!search.problem.empty()) {
      return search;
    }
    if (command.game.empty()) {
      throw CLI::ValidationError(
          "give a command and its file, as in: skerry nash game.toml, skerry optimize "
          "problem.toml, skerry place cluster.json, or skerry shrink main.c (see skerry --help)");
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
