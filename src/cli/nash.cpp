// `skerry nash`.
#include <fmt/core.h>

#include <cmath>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "present/nash.hpp"
#include "report/progress.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {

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

  const auto profile = command.check ? present::read_profile(game, text_or_file(*command.check))
                                     : std::vector<Mixture>();

  present::NashRequest request{command.options, command.check.has_value(), command.all};
  NashOptions& options = request.options;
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
  const present::NashOutcome outcome{request, game, answer(request, game, profile)};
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
