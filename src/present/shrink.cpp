#include "present/shrink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "io/source.hpp"
#include "present/json.hpp"

namespace skerry::present {
namespace {

using namespace shrinking;
using report::Rows;

constexpr std::size_t rows_in_text = 10;
constexpr std::size_t letters_in_text = 48;

std::string count(std::int64_t value) { return report::with_commas(value); }

std::string difference(Change change) {
  const std::int64_t more = change.after - change.before;
  return more == 0 ? "0" : (more > 0 ? "+" : "-") + count(std::abs(more));
}

std::string frame(const FunctionChange& function) {
  const auto [before, after] = function.stack;
  if (function.bytes.before == 0 || function.bytes.after == 0 || before == after) {
    return count(std::max(before, after));
  }
  return fmt::format("{} to {}", count(before), count(after));
}

Rows function_rows(const FileChange& file, std::size_t most) {
  Rows rows{{"function", "-Oz", "now", "change", "stack frame"}};
  Change rest = file.bytes;
  const std::size_t shown = std::min(most, file.functions.size());
  for (const FunctionChange& function : std::span(file.functions).first(shown)) {
    const auto bytes = [](std::int64_t value) { return value > 0 ? count(value) : "none"; };
    rows.push_back({io::printable(function.name), bytes(function.bytes.before),
                    bytes(function.bytes.after), difference(function.bytes), frame(function)});
    rest += {-function.bytes.before, -function.bytes.after};
  }
  const std::size_t others = file.functions.size() - shown;
  rows.push_back(
      {others > 0 ? fmt::format("({} more, data and tables)", others) : "(data and tables)",
       count(rest.before), count(rest.after), difference(rest), ""});
  return rows;
}

Rows file_rows(std::vector<FileChange> files, std::size_t most) {
  std::ranges::sort(files, {}, [](const FileChange& file) {
    return std::pair<std::int64_t, std::string_view>(file.bytes.after - file.bytes.before,
                                                     file.name);
  });
  Rows rows{{"file", "-Oz", "now", "change"}};
  if (files.size() > most) {
    FileChange rest{fmt::format("({} more)", files.size() - most)};
    for (; files.size() > most; files.pop_back()) {
      rest.bytes += files.back().bytes;
    }
    files.push_back(rest);
  }
  for (const auto& [name, bytes, functions] : files) {
    rows.push_back(
        {io::printable(name), count(bytes.before), count(bytes.after), difference(bytes)});
  }
  return rows;
}

std::string verdict_on(Change change, std::string_view things) {
  if (change.after == change.before) {
    return fmt::format("Nothing beat -Oz, which makes {} {}.", count(change.before), things);
  }
  return fmt::format("{} {}, where -Oz makes {}: {} {}, or {:.1f}%.", count(change.after), things,
                     count(change.before), count(std::abs(change.before - change.after)),
                     change.after < change.before ? "fewer" : "more",
                     100 * std::abs(1 - (1 / change.ratio())));
}

std::string stack_note(const ShrinkResult& result) {
  const FunctionChange* worst = nullptr;
  const auto growth = [](const FunctionChange& f) { return f.stack.after - f.stack.before; };
  int grown = 0;
  Change largest;
  for (const FileChange& file : result.files) {
    for (const FunctionChange& function : file.functions) {
      largest = {std::max(largest.before, function.stack.before),
                 std::max(largest.after, function.stack.after)};
      if (function.bytes.before > 0 && growth(function) > 0) {
        ++grown;
        worst = worst == nullptr || growth(function) > growth(*worst) ? &function : worst;
      }
    }
  }
  const std::string note = fmt::format("The largest stack frame is {} bytes, and was {}. ",
                                       count(largest.after), count(largest.before));
  return worst == nullptr
             ? note + "None has grown."
             : note + fmt::format("{} grown, most in {}, by {} bytes.",
                                  grown == 1 ? "One has" : fmt::format("{} have", grown),
                                  io::printable(worst->name), count(growth(*worst)));
}

report::Account account_of(const ShrinkOutcome& outcome, std::size_t most) {
  const auto& [options, result] = outcome;
  report::Account account;
  if (result.instructions) {
    account.verdict = fmt::format("{} The search's score is {:.3f}.",
                                  verdict_on(result.instructions->count, "instructions"),
                                  result.instructions->score());
  }
  if (!result.files.empty()) {
    (result.instructions ? account.notes.emplace_back() : account.verdict) =
        verdict_on(result.bytes, "bytes");
    account.rows = result.files.size() > 1 ? file_rows(result.files, most)
                                           : function_rows(result.files.front(), most);
    account.notes.push_back(stack_note(result));
  }
  if (account.verdict.empty()) {
    account.verdict = "Interrupted before the search began, so nothing is written.";
    return account;
  }
  account.notes.insert(account.notes.end(), result.notes.begin(), result.notes.end());
  if (result.lost > 0) {
    account.notes.push_back(fmt::format("LLVM crashed, hung or failed on {} of the candidates.",
                                        report::with_commas(result.lost)));
  }
  const auto written = options.lock_file() ? options.lock_file() : options.object;
  account.notes.push_back(written ? fmt::format("Written to {}.", io::printable(written->string()))
                                  : "Nothing is written; give -o or --lock for that.");
  account.notes.push_back(report::effort(result, options.seed));
  return account;
}

void add_plot(report::Page& page, const ShrinkResult& result) {
  std::vector<report::Point> points;
  Bounds sizes{HUGE_VAL, 0};
  Bounds changes{0, 0};
  for (const FileChange& file : result.files) {
    for (const auto& [name, bytes, stack] : file.functions) {
      if (bytes.before > 0 && bytes.after > 0 && name != outlined_code) {
        // One that has taken others in may be any amount larger.
        const auto [x, y] = points.emplace_back(report::Point{
            static_cast<double>(bytes.before), std::min(100.0, 100 * ((1 / bytes.ratio()) - 1))});
        sizes = {std::min(sizes.lower, x / 1.2), std::max(sizes.upper, x * 1.2)};
        changes = {std::min(changes.lower, y - 2), std::max(changes.upper, y + 2)};
      }
    }
  }
  if (points.size() > 2) {
    using Style = report::Series::Style;
    page.figure({{"bytes with -Oz", sizes, true},
                 {"change, %", changes},
                 {{"function", Style::dots, points},
                  {"-Oz", Style::line, {{sizes.lower, 0}, {sizes.upper, 0}}}}},
                "Each function that both builds have. One grows if others are inlined into it.");
  }
}

nlohmann::ordered_json json_of(const FileChange& file) {
  auto functions = nlohmann::ordered_json::array();
  for (const auto& [name, bytes, stack] : file.functions) {
    functions.push_back({{"name", name},
                         {"baseline_bytes", bytes.before},
                         {"bytes", bytes.after},
                         {"baseline_stack", stack.before},
                         {"stack", stack.after}});
  }
  return {{"file", file.name},
          {"baseline_bytes", file.bytes.before},
          {"bytes", file.bytes.after},
          {"functions", functions}};
}

}  // namespace

report::Account account_of(const ShrinkOutcome& outcome) {
  report::Account account = account_of(outcome, rows_in_text);
  for (std::vector<std::string>& row : account.rows) {
    if (std::string& name = row.front(); name.size() > letters_in_text && name.find('(') > 0) {
      name.resize(std::min(name.size(), name.find_first_of(" (<,", letters_in_text)));
    }
  }
  return account;
}

std::string as_json(const ShrinkOutcome& outcome) {
  const auto& [options, result] = outcome;
  nlohmann::ordered_json json;
  if (!result.files.empty()) {
    json = {{"baseline_bytes", result.bytes.before},
            {"bytes", result.bytes.after},
            {"ratio", result.bytes.ratio()}};
    std::ranges::transform(result.files, std::back_inserter(json["files"]), json_of);
  }
  if (const auto& instructions = result.instructions) {
    json["start_instructions"] = instructions->start;
    json["baseline_instructions"] = instructions->count.before;
    json["instructions"] = instructions->count.after;
    json["found_instructions"] = instructions->found;
    json["score"] = instructions->score();
  }
  json["lost"] = result.lost;
  json["notes"] = result.notes;
  add_summary(json, options.seed, result);
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string as_page(const ShrinkOutcome& outcome) {
  const std::vector<FileChange>& files = outcome.result.files;
  report::Account account = account_of(outcome, SIZE_MAX);
  const Rows rows = std::exchange(account.rows, {});
  report::Page page = page_of(account, "Code size");
  add_plot(page, outcome.result);
  page.table(rows);
  for (std::size_t i = 0; i < files.size() && files.size() > 1; ++i) {
    page.heading(files[i].name);
    page.table(function_rows(files[i], SIZE_MAX));
  }
  return page.html();
}

}  // namespace skerry::present
