#include "cli/nash.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "cli/console.hpp"
#include "io/files.hpp"
#include "report/progress.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {
namespace {

/// A slip such as `--report game.toml` must not cost the user a file.
void check_report_path(const std::filesystem::path& path) {
  io::require_writable(path);
  if (std::filesystem::is_regular_file(path) && path.extension() != ".html" &&
      path.extension() != ".htm") {
    throw Error(
        fmt::format("--report would replace {}; give a name that ends in .html", path.string()));
  }
}

/// Keeps every other point once there are too many to draw.
void add_point(std::vector<report::Point>& history, report::Point point) {
  constexpr std::size_t max_points = 1000;
  if (history.size() == max_points) {
    for (std::size_t i = 0; i < max_points / 2; ++i) {
      history[i] = history[2 * i];
    }
    history.resize(max_points / 2);
  }
  if (std::isfinite(point.y) && (history.empty() || point.y != history.back().y)) {
    history.push_back(point);
  }
}

}  // namespace

Exit run_nash(const NashCommand& command) {
  const Game game = Game::read(command.game);
  const Output& output = command.output;
  if (output.report) {
    check_report_path(*output.report);
  }

  const auto profile = command.check ? read_profile(game, *command.check) : std::vector<double>();

  NashOptions options = command.options;
  options.stop.interrupt = catch_interrupt();
  report::ProgressLine line(output.quiet);
  std::vector<report::Point> history;
  if (line.enabled() || output.report) {
    options.progress = [&](const NashProgress& now) {
      add_point(history, {static_cast<double>(now.evaluations), now.regret});
      line.show(
          now.seconds,
          fmt::format("{}  {} evaluations{}", now.stage, report::with_commas(now.evaluations),
                      std::isfinite(now.regret) ? fmt::format("  regret {:.2g}", now.regret) : ""));
    };
  }
  const NashOutcome outcome{command, game,
                            command.check ? check(game, profile, options) : nash(game, options)};
  line.clear();

  print_result(output.json ? as_json(outcome) : as_text(outcome));
  if (output.report) {
    io::write_file(*output.report, as_page(outcome, history));
  }
  if (outcome.result.stop == StopReason::interrupted) {
    return Exit::interrupted;
  }
  return outcome.result.equilibrium ? Exit::answered : Exit::unanswered;
}

}  // namespace skerry::cli
