// `skerry place`.
#include "present/place.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "kubernetes/kubectl.hpp"
#include "report/progress.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {
namespace {

void check_report(const PlaceCommand& command) {
  if (!command.output.report) {
    return;
  }
  std::vector<std::filesystem::path> inputs(command.files.begin(), command.files.end());
  const placement::Tables& tables = command.request.tables;
  for (const auto& table : {tables.traffic, tables.prices, tables.loads}) {
    if (table) {
      inputs.push_back(*table);
    }
  }
  const Destination report{"--report", *command.output.report};
  check_destinations({&report, 1}, inputs);
}

std::vector<placement::Manifest> read_inputs(const std::vector<std::string>& files) {
  if (std::ranges::count(files, "-") > 1) {
    throw Error("standard input can be read only once, but - is given twice");
  }
  std::vector<placement::Manifest> inputs;
  for (const std::string& file : files) {
    inputs.push_back(placement::Manifest::read(file == "-" ? "/dev/stdin" : file));
    if (file == "-") {
      inputs.back().name = "standard input";
    }
  }
  return inputs;
}

template <class Outcome>
Exit deliver(const Outcome& outcome, const Output& output) {
  print_result(output.json ? as_json(outcome) : as_text(account_of(outcome)));
  if (output.report) {
    io::write_file(*output.report, as_page(outcome));
  }
  if (outcome.result.stop == StopReason::interrupted) {
    return Exit::interrupted;
  }
  return outcome.unplaced().empty() ? Exit::answered : Exit::unanswered;
}

}  // namespace

Exit run_place(const PlaceCommand& command) {
  check_report(command);
  std::vector<placement::Manifest> inputs = read_inputs(command.files);
  if (command.kubectl) {
    if (std::ranges::any_of(inputs, present::describes_services)) {
      throw Error("--kubectl needs Kubernetes objects, and not a description of services");
    }
    kubernetes::require_own_folder(*command.kubectl);
  }

  present::PlaceRequest request = command.request;
  request.stop.interrupt = catch_interrupt();
  report::ProgressLine line(command.output.quiet);
  if (line.enabled()) {
    request.progress = [&](std::string_view stage, double seconds) { line.show(seconds, stage); };
  }
  const present::PlaceOutcome outcome = answer(request, std::move(inputs));
  line.clear();
  const Exit exit =
      std::visit([&](const auto& found) { return deliver(found, command.output); }, outcome);
  if (command.kubectl) {
    const auto& found = std::get<present::ClusterOutcome>(outcome);
    kubernetes::write_kubectl(*command.kubectl, found.cluster, found.result.plans);
  }
  return exit;
}

}  // namespace skerry::cli
