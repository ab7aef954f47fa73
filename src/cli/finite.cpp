// `skerry nash` for a finite game.
#include "present/finite.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "report/progress.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {

Exit run_finite(const NashCommand& command, const FiniteGame& game) {
  const Output& output = command.output;
  if (command.check && command.all) {
    throw Error("--check looks at one profile, and --all lists equilibria; give one of them");
  }
  if (!command.sweep.empty()) {
    throw Error(
        "--sweep varies the [parameters] of a game in TOML, and a table of payoffs has none");
  }
  if (output.report) {
    const Destination report{"--report", *output.report};
    const std::filesystem::path input = command.game;
    check_destinations({&report, 1}, {&input, 1});
  }

  present::NashRequest request{command.options, command.check.has_value(), command.all};
  NashOptions& options = request.options;
  report::ProgressLine line(output.quiet);
  if (line.enabled()) {
    options.progress = [&](const NashProgress& now) { line.show(now.seconds, now.stage); };
  }
  options.stop.interrupt = command.check ? nullptr : catch_interrupt();
  const present::FiniteOutcome outcome =
      answer(request, game,
             command.check ? present::read_mixtures(game, text_or_file(*command.check))
                           : std::vector<std::vector<std::string>>());
  line.clear();

  print_result(output.json ? as_json(outcome) : as_text(account_of(outcome)));
  if (output.report) {
    io::write_file(*output.report, as_page(outcome));
  }
  if (outcome.list.stop == StopReason::interrupted) {
    return Exit::interrupted;
  }
  return outcome.list.equilibria.empty() ? Exit::unanswered : Exit::answered;
}

}  // namespace skerry::cli
