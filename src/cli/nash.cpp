#include "cli/nash.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "report/progress.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {
namespace {

Equilibria as_list(const NashResult& one) {
  Equilibria list;
  static_cast<NashSummary&>(list) = one;
  const Assessment& assessment = one;
  if (one.equilibrium || one.approximate) {
    list.equilibria = {assessment};
  } else {
    list.best = assessment;
  }
  return list;
}

}  // namespace

Exit run_nash(const NashCommand& command, std::string text) {
  const Game game = Game::parse(std::move(text), command.game);
  const Output& output = command.output;
  if (output.report) {
    const Destination report{"--report", *output.report};
    check_destinations({&report, 1}, game.files());
  }
  if (command.check && command.all) {
    throw Error("--check looks at one profile and --all for every equilibrium; give one of them");
  }

  const auto profile = command.check ? read_profile(game, *command.check) : std::vector<Mixture>();

  NashOptions options = command.options;
  options.stop.interrupt = catch_interrupt();
  report::ProgressLine line(output.quiet);
  std::vector<report::Point> history;
  if (line.enabled() || output.report) {
    options.progress = [&](const NashProgress& now) {
      report::add_point(history, {static_cast<double>(now.evaluations), now.regret});
      line.show(
          now.seconds,
          fmt::format("{}  {} evaluations{}", now.stage, report::with_commas(now.evaluations),
                      std::isfinite(now.regret) ? fmt::format("  regret {:.2g}", now.regret) : ""));
    };
  }
  const NashOutcome outcome{
      command, game,
      command.all
          ? all_equilibria(game, options)
          : as_list(command.check ? check_mixed(game, profile, options) : nash(game, options))};
  line.clear();

  print_result(output.json ? as_json(outcome) : as_text(account_of(outcome)));
  if (output.report) {
    io::write_file(*output.report, as_page(outcome, history));
  }
  if (outcome.result.stop == StopReason::interrupted) {
    return Exit::interrupted;
  }
  return outcome.result.best ? Exit::unanswered : Exit::answered;
}

}  // namespace skerry::cli
