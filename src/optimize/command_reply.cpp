// From what a command printed to its numbers, or to why there are none.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/numbers.hpp"
#include "io/source.hpp"
#include "optimize/command_model.hpp"

namespace skerry::detail {
namespace {

using Numbers = std::vector<double>;

std::string_view last_line(std::string_view text) {
  return io::trim(text.substr(text.rfind('\n') + 1));
}

/// The last few lines, fit for a terminal.
std::string last_words(std::string_view text) {
  constexpr std::size_t most = 800;
  text = io::trim(text);
  text.remove_prefix(text.size() - std::min(text.size(), most));
  // The JSON writer replaces whatever is not UTF-8.
  const auto valid =
      nlohmann::json::parse(
          nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
          .get<std::string>();
  std::string words;
  for (std::size_t at = 0; at < valid.size();) {
    const std::size_t end = std::min(valid.find('\n', at), valid.size());
    words += '\n' + io::printable(valid.substr(at, end - at));
    at = end + 1;
  }
  return words;
}

Numbers by_name(std::string_view text, const std::vector<std::string>& names) {
  const auto shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth < 2; };
  const auto object = nlohmann::json::parse(text, shallow, false);
  Numbers numbers;
  for (const std::string& name : names) {
    const auto found = object.find(name);
    if (found != object.end() && (found->is_number() || found->is_boolean())) {
      numbers.push_back(found->is_number() ? found->get<double>()
                                           : static_cast<double>(found->get<bool>()));
    }
  }
  return numbers;
}

/// None if there is anything else among them.
Numbers in_order(std::string_view text) {
  constexpr std::string_view gaps = " \t\r\n,;";
  if (text.starts_with('[') && text.ends_with(']')) {
    text = text.substr(1, text.size() - 2);
  }
  Numbers numbers;
  for (std::size_t at = 0; (at = text.find_first_not_of(gaps, at)) != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(gaps, at);
    const auto number = io::read_number(text.substr(at, end - at), '.');
    if (!number) {
      return {};
    }
    numbers.push_back(*number);
    at = end;
  }
  return numbers;
}

std::string failure_of(const Command& command, const io::Finished& finished) {
  using End = io::Finished::End;
  switch (finished.end) {
    case End::unstarted:
      return fmt::format(
          "could not be run: {}{}", std::generic_category().message(finished.code),
          finished.code == ENOENT && !command.arguments[0].starts_with('.')
              ? "; write each argument apart, and ./ before a program beside the problem file"
              : "");
    case End::killed:
      return fmt::format("was ended by signal {} ({})", finished.code, strsignal(finished.code));
    case End::timed_out:
      return fmt::format("passed its timeout of {} s", command.timeout);
    case End::flooded:
      return fmt::format("printed more than {} MiB", io::max_printed_bytes >> 20);
    default:
      if (finished.code != 0) {
        return fmt::format("exited with status {}", finished.code);
      }
      return command.outputs.size() == 1
                 ? fmt::format(R"(did not end its output with one number, or {{"{}": a number}})",
                               command.outputs[0])
                 : fmt::format("did not end its output with a number for each of {}",
                               fmt::join(command.outputs, ", "));
  }
}

}  // namespace

Reply reply_of(const Command& command, const io::Finished& finished) {
  const bool succeeded = finished.end == io::Finished::End::exited && finished.code == 0;
  const std::string_view all = io::trim(finished.output);
  if (succeeded) {
    // An object that is spread over lines starts at the last brace in the first column.
    for (const std::string_view text : {last_line(all), all.substr(all.rfind("\n{") + 1)}) {
      Numbers numbers = text.starts_with('{') ? by_name(text, command.outputs) : in_order(text);
      if (numbers.size() == command.outputs.size()) {
        return {std::move(numbers), ""};
      }
    }
  }
  const bool quiet = io::trim(finished.errors).empty();
  const std::string words =
      last_words(quiet || (succeeded && !all.empty()) ? all : finished.errors);
  return {Numbers(command.outputs.size(), std::numeric_limits<double>::quiet_NaN()),
          fmt::format("{} {}{}{}", io::printable(command.arguments.front()),
                      failure_of(command, finished), words.empty() ? "" : ":", words)};
}

}  // namespace skerry::detail
