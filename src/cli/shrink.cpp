// `skerry shrink`.
#include "present/shrink.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "report/progress.hpp"

namespace skerry::cli {

Exit run_shrink(const ShrinkCommand& command) {
  ShrinkOptions options = command.options;
  std::vector<Destination> outputs;
  if (options.object) {
    outputs.push_back({"-o", *options.object});
  }
  if (const auto lock = options.lock_file()) {
    outputs.push_back({"--lock", *lock});
  }
  if (command.output.report) {
    outputs.push_back({"--report", *command.output.report});
  }
  check_destinations(outputs, options.files);

  options.stop.interrupt = catch_interrupt();
  report::ProgressLine line(command.output.quiet);
  if (line.enabled()) {
    options.progress = [&](std::string_view stage, double seconds) { line.show(seconds, stage); };
  }
  const present::ShrinkOutcome outcome{options, shrink(options)};
  line.clear();
  print_result(command.output.json ? as_json(outcome) : as_text(account_of(outcome)));
  if (command.output.report) {
    io::write_file(*command.output.report, as_page(outcome));
  }
  return outcome.result.stop == StopReason::interrupted ? Exit::interrupted : Exit::answered;
}

}  // namespace skerry::cli
