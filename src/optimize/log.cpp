#include "optimize/log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/files.hpp"
#include "io/numbers.hpp"
#include "optimize/checks.hpp"
#include "optimize/points.hpp"

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

/// No variable can have these names. The outcome is last, so a row that has it is whole.
constexpr std::string_view seconds_column = "run time (s)";
constexpr std::string_view outcome_column = "run outcome";
constexpr std::string_view success = "ok";
constexpr std::string_view failure = "failed: ";

std::string heading_of(const Problem& problem, const CommandModel& model) {
  std::vector<std::string> names = point_names(problem.variables());
  names.insert(names.end(), model.command().outputs.begin(), model.command().outputs.end());
  names.emplace_back(seconds_column);
  names.emplace_back(outcome_column);
  return io::join_cells(names);
}

/// Blanks each line that a crash cut short. The others keep their places, for messages.
void blank_torn_rows(std::string& text) {
  for (std::size_t at = text.find('\n'); at < text.size();) {
    const std::size_t end = std::min(text.find('\n', ++at), text.size());
    const std::string_view line = io::trim(std::string_view(text).substr(at, end - at));
    const bool whole = line.ends_with(success) || line.ends_with(R"("ok")") ||
                       line.find(failure) != std::string_view::npos;
    if (!whole || std::ranges::count(line, '"') % 2 != 0) {
      std::fill_n(&text[at], end - at, ' ');
    }
    at = end;
  }
}

/// The first of the rows for each point that the problem allows, with the model's outputs.
std::vector<Start> recall(const io::Table& table, std::vector<Start> rows, const Problem& problem,
                          const CommandModel& model) {
  std::vector<std::vector<double>> columns;
  for (const std::string& name : model.command().outputs) {
    columns.push_back(table.numbers(table.column(name)));
  }
  std::vector<Start> starts;
  std::vector<Start> failures;
  for (int row = 0; row < table.rows(); ++row) {
    try {
      check_start(problem, rows[row], "");
    } catch (const Error&) {
      continue;
    }
    std::vector<double> numbers(columns.size());
    std::ranges::transform(columns, numbers.begin(),
                           [&](const auto& column) { return column[row]; });
    const auto missing = std::ranges::find_if(numbers, [](double x) { return std::isnan(x); });
    const bool failed = missing != numbers.end();
    numbers.front() = failed ? *missing : numbers.front();
    rows[row].outputs = model.outputs_of(rows[row].x, numbers);
    // Failures before the first success may have had a cause that has since been mended.
    if (!failed || !starts.empty()) {
      (failed ? failures : starts).push_back(std::move(rows[row]));
    }
  }
  starts.insert(starts.end(), failures.begin(), failures.end());
  std::set<std::vector<double>> seen;
  std::vector<Start> distinct;
  std::ranges::copy_if(starts, std::back_inserter(distinct),
                       [&](const Start& start) { return seen.insert(start.x).second; });
  return distinct;
}

}  // namespace

std::vector<Start> starts_in(const fs::path& path, std::string text, const Problem& problem,
                             const CommandModel* model) {
  const bool is_log = text.find(outcome_column) < text.find('\n');
  if (is_log) {
    blank_torn_rows(text);
  }
  const io::Table table(path.string(), std::move(text));
  std::vector<Start> starts = points_in(table, problem.variables());
  if (is_log && model != nullptr) {
    return recall(table, std::move(starts), problem, *model);
  }
  for (int row = 0; row < table.rows(); ++row) {
    try {
      check_start(problem, starts[row], "this starting point");
    } catch (const Error& error) {
      table.fail(row, 0, error.what());
    }
  }
  return starts;
}

Log::Log(const fs::path& path, const Problem& problem, const CommandModel& model)
    : path_(path),
      problem_(problem),
      file_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (file_.get() < 0) {
    io::fail_to("write", path);
  }
  const bool regular = fs::is_regular_file(path);
  if (regular && flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(fmt::format("another search is writing the log {}", path.string()));
  }
  const std::string heading = heading_of(problem, model);
  const std::string text = regular ? io::read_file(path, io::Table::max_bytes) : "";
  if (heading.starts_with(text)) {
    write(std::string_view(heading).substr(text.size()));
    return;
  }
  if (io::trim(io::Source("", text.substr(0, text.find('\n'))).text()) != io::trim(heading)) {
    throw Error(fmt::format(
        "{} is not a log of this problem as skerry writes it, so it is left as it is; give --log "
        "another name, and this one to --start if it has points to start from",
        path.string()));
  }
  earlier_ = starts_in(path, text, problem, &model);
  write(text.ends_with('\n') ? "" : "\n");
}

void Log::add(const std::vector<double>& x, const io::Reply& reply) {
  std::vector<std::string> cells = point_cells(problem_.variables(), x);
  std::ranges::transform(reply.numbers, std::back_inserter(cells), io::number_cell);
  cells.push_back(fmt::format("{:.4f}", reply.seconds));
  cells.push_back(reply.failure.empty() ? std::string(success)
                                        : io::text_cell(std::string(failure) + reply.failure));
  write(io::join_cells(cells));
}

void Log::write(std::string_view bytes) {
  if (!file_.write(bytes)) {
    io::fail_to("write", path_);
  }
}

}  // namespace skerry::detail
