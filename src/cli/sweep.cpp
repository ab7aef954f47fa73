#include "cli/sweep.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/files.hpp"
#include "report/progress.hpp"
#include "report/table.hpp"
#include "skerry/detail/run.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {

void add_number(std::string& text, double value) {
  std::array<char, 32> digits;  // NOLINT(*-member-init): written first.
  // Adding 0 takes the sign off a zero.
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value + 0.0));
}

void print_rows(const SweepOutcome& outcome, std::string_view between,
                const std::function<void(std::string&, std::size_t)>& add_row) {
  constexpr std::size_t numbers_in_a_piece = 1 << 13;
  const std::vector<SweepRow>& rows = outcome.sweep.rows;
  const std::size_t each = 1 + numbers_in_a_piece / outcome.sweep.width();
  detail::Run run(outcome.request.options.threads, {});
  std::vector<std::string> pieces(8 * static_cast<std::size_t>(run.workers()));
  std::size_t skip = between.size();
  for (std::size_t first = 0; first < rows.size(); first += pieces.size() * each) {
    const std::size_t count = std::min(pieces.size(), (rows.size() - first - 1) / each + 1);
    run.parallel(count, 50 * numbers_in_a_piece, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t piece = begin; piece < end; ++piece) {
        // Neighbouring strings share a line of the cache.
        std::string text = std::move(pieces[piece]);
        text.clear();
        const std::size_t from = first + piece * each;
        for (std::size_t row = from; row < std::min(from + each, rows.size()); ++row) {
          if (rows[row].done) {
            text += between;
            add_row(text, row);
          }
        }
        pieces[piece] = std::move(text);
      }
    });
    for (const std::string_view piece : std::span(pieces).first(count)) {
      if (!piece.empty()) {
        print_result(piece.substr(std::exchange(skip, 0)));
      }
    }
  }
}

Exit run_sweep(const NashCommand& command, const std::string& text) {
  if (command.check || command.all) {
    throw Error(
        fmt::format("--sweep follows one equilibrium through many games, and {} is for one "
                    "game; give one of them",
                    command.all ? "--all" : "--check"));
  }
  const Output& output = command.output;
  SweepOptions options{command.options};
  options.nash.stop.interrupt = catch_interrupt();
  options.start = [&](const Game& first) {
    if (output.report) {
      const Destination report{"--report", *output.report};
      check_destinations({&report, 1}, first.files());
    }
  };
  report::ProgressLine line(output.quiet);
  if (line.enabled()) {
    options.progress = [&](std::size_t done, double seconds) {
      const std::size_t games = static_cast<std::size_t>(command.sweep.front().steps) *
                                (command.sweep.size() > 1 ? command.sweep.back().steps : 1);
      line.show(seconds, fmt::format("{} of {} games", report::with_commas(done),
                                     report::with_commas(games)));
    };
  }
  const Sweep result = sweep_text(text, command.game, command.sweep, options);
  line.clear();

  const present::NashRequest request{command.options};
  const SweepOutcome outcome{request, result};
  (output.json ? print_json : print_csv)(outcome);
  for (const std::string& note : present::shortfalls(result)) {
    fmt::print(stderr, "skerry: {}\n", note);
  }
  if (output.report) {
    io::write_file(*output.report, as_page(outcome));
  }
  if (result.stop == StopReason::interrupted) {
    return Exit::interrupted;
  }
  return result.stop == StopReason::converged ? Exit::answered : Exit::unanswered;
}

}  // namespace skerry::cli
