// `skerry optimize`.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "optimize/log.hpp"
#include "present/optimize.hpp"
#include "ranks/roles.hpp"
#include "report/progress.hpp"
#include "report/table.hpp"

namespace skerry::cli {
namespace {

/// A table that is no front is somebody's data, whatever its name.
void check_front_path(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) {
    return;
  }
  const std::string text = io::read_file(path, io::Table::max_bytes);
  if (std::string_view(text).substr(0, text.find_first_of("\r\n")).find(",violation,knee") ==
      std::string_view::npos) {
    throw Error(
        fmt::format("--front would replace {}, which is not an earlier front; give another name",
                    path.string()));
  }
}

void check_outputs(const OptimizeCommand& command, const detail::ProblemFile& file) {
  std::vector<Destination> outputs;
  const auto add = [&](std::string_view option, const auto& path) {
    if (path) {
      outputs.push_back({option, *path});
    }
  };
  add("--report", command.output.report);
  add("--front", command.front);
  add("--checkpoint", command.options.checkpoint);
  // A log is only ever added to, so it alone may be the file of starting points.
  if (command.start && !looks_like_json(*command.start)) {
    check_destinations(outputs, std::vector<std::filesystem::path>{*command.start});
  }
  add("--log", command.log);
  check_destinations(outputs, file.files);
  if (command.front) {
    check_front_path(*command.front);
  }
  if (command.log && !file.command) {
    throw Error("--log records the runs of an outside program, and this problem has no [command]");
  }
}

/// A point that is given twice counts once, with its outputs if either has them.
void add_starts(Problem& problem, const std::vector<Start>& more) {
  std::map<std::vector<double>, std::size_t> places;
  for (std::size_t place = 0; place < problem.starts.size(); ++place) {
    places.emplace(problem.starts[place].x, place);
  }
  for (const Start& start : more) {
    if (const auto [known, fresh] = places.emplace(start.x, problem.starts.size()); fresh) {
      problem.starts.push_back(start);
    } else if (!start.outputs.empty()) {
      problem.starts[known->second] = start;
    }
  }
}

std::vector<Start> read_starts(const detail::ProblemFile& file, const std::string& given) {
  std::string text = text_or_file(given);
  return looks_like_json(text)
             ? present::starts_in_json(file.problem, text)
             : detail::starts_in(given, std::move(text), file.problem, file.command.get());
}

/// `made` has the evaluations of each rank but 0.
void tell_of_ranks(const std::vector<std::uint64_t>& made) {
  const auto idle = std::ranges::count(made, 0);
  fmt::print(stderr, "skerry: of {} ranks, those beside rank 0 made {} evaluations{}\n",
             made.size() + 1, report::with_commas(std::reduce(made.begin(), made.end())),
             idle > 0 ? fmt::format("; {} had nothing to do, so try more --islands", idle) : "");
}

}  // namespace

Exit run_optimize(const OptimizeCommand& command, ranks::Post* post) {
  detail::ProblemFile file = detail::ProblemFile::read(command.problem);
  const Output& output = command.output;
  check_outputs(command, file);
  if (command.start) {
    add_starts(file.problem, read_starts(file, *command.start));
  }
  std::optional<detail::Log> log;
  if (command.log) {
    detail::Log& opened = log.emplace(*command.log, file.problem, *file.command);
    add_starts(file.problem, opened.earlier());
    file.command->witness = [&](const auto& x, const auto& reply) { opened.add(x, reply); };
  }

  present::OptimizeRequest request{command.options};
  OptimizeOptions& options = request.options;
  options.stop.interrupt = catch_interrupt();
  report::ProgressLine line(output.quiet);
  std::vector<report::Point> history;
  if (line.enabled() || output.report) {
    options.progress = [&](const OptimizeProgress& now) {
      report::add_point(history, {static_cast<double>(now.evaluations), now.objective});
      line.show(now.seconds, fmt::format("{} evaluations{}", report::with_commas(now.evaluations),
                                         std::isfinite(now.objective)
                                             ? fmt::format("  best {:.8g}", now.objective)
                                             : ""));
    };
  }
  std::vector<std::uint64_t> made;
  const present::OptimizeOutcome outcome{
      request, file,
      post != nullptr ? ranks::lead(*post, file, options, made) : optimize(file.problem, options)};
  const OptimizeResult& result = outcome.result;
  line.clear();

  print_result(output.json ? as_json(outcome) : as_text(account_of(outcome)));
  if (result.solutions.empty() && !result.failure.empty()) {
    fmt::print(stderr, "skerry: {}\n", result.failure);
  }
  if (post != nullptr && !output.quiet) {
    tell_of_ranks(made);
  }
  if (command.front && !result.solutions.empty()) {
    io::write_file(*command.front, as_csv(outcome));
  }
  if (output.report) {
    io::write_file(*output.report, as_page(outcome, history));
  }
  if (result.stop == StopReason::interrupted) {
    return Exit::interrupted;
  }
  return result.feasible() ? Exit::answered : Exit::unanswered;
}

}  // namespace skerry::cli
