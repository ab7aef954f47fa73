// From what a command printed to its numbers, or to why there are none.
#include "io/reply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/numbers.hpp"
#include "io/process.hpp"
#include "io/source.hpp"
#include "skerry/detail/run.hpp"

namespace skerry::io {
namespace {

using Numbers = std::vector<double>;

std::string_view last_line(std::string_view text) {
  return trim(text.substr(text.rfind('\n') + 1));
}

/// The last few lines, fit for a terminal.
std::string last_words(std::string_view text) {
  constexpr std::size_t most = 800;
  text = trim(text);
  text.remove_prefix(text.size() - std::min(text.size(), most));
  // The JSON writer replaces whatever is not UTF-8.
  const auto valid =
      nlohmann::json::parse(
          nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
          .get<std::string>();
  std::string words;
  for (std::size_t at = 0; at < valid.size();) {
    const std::size_t end = std::min(valid.find('\n', at), valid.size());
    words += '\n' + printable(valid.substr(at, end - at));
    at = end + 1;
  }
  return words;
}

/// A name such as `profit[2]` is for an entry of a list.
Numbers by_name(std::string_view text, const std::vector<std::string>& names) {
  const auto shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth < 3; };
  const auto object = nlohmann::json::parse(text, shallow, false);
  Numbers numbers;
  for (const std::string& name : names) {
    const std::size_t bracket = object.contains(name) ? name.size() : name.find('[');
    const auto found = object.find(name.substr(0, bracket));
    const nlohmann::json* value = found == object.end() ? nullptr : &*found;
    if (value != nullptr && bracket < name.size()) {
      const std::size_t place = std::strtoul(name.c_str() + bracket + 1, nullptr, 10) - 1;
      value = value->is_array() && place < value->size() ? &(*value)[place] : nullptr;
    }
    if (value != nullptr && (value->is_number() || value->is_boolean())) {
      numbers.push_back(value->is_number() ? value->get<double>()
                                           : static_cast<double>(value->get<bool>()));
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
    const auto number = read_number(text.substr(at, end - at), '.');
    if (!number) {
      return {};
    }
    numbers.push_back(*number);
    at = end;
  }
  return numbers;
}

std::string failure_of(const Command& command, const Finished& finished) {
  using End = Finished::End;
  switch (finished.end) {
    case End::unstarted:
      return fmt::format(
          "could not be run: {}{}", std::generic_category().message(finished.code),
          finished.code == ENOENT && !command.arguments[0].starts_with('.')
              ? "; write each argument apart, and ./ before a program beside the file"
              : "");
    case End::killed:
      return fmt::format("was ended by signal {} ({})", finished.code, strsignal(finished.code));
    case End::timed_out:
      return fmt::format("passed its timeout of {} s", command.timeout);
    case End::flooded:
      return fmt::format("printed more than {} MiB", max_printed_bytes >> 20);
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

Reply reply_of(const Command& command, const Finished& finished) {
  const bool succeeded = finished.end == Finished::End::exited && finished.code == 0;
  const std::string_view all = trim(finished.output);
  if (succeeded) {
    // An object that is spread over lines starts at the last brace in the first column.
    for (const std::string_view text : {last_line(all), all.substr(all.rfind("\n{") + 1)}) {
      Numbers numbers = text.starts_with('{') ? by_name(text, command.outputs) : in_order(text);
      if (numbers.size() == command.outputs.size()) {
        return {std::move(numbers), ""};
      }
    }
  }
  const bool quiet = trim(finished.errors).empty();
  const std::string words =
      last_words(quiet || (succeeded && !all.empty()) ? all : finished.errors);
  return {Numbers(command.outputs.size(), std::numeric_limits<double>::quiet_NaN()),
          fmt::format("{} {}{}{}", printable(command.arguments.front()),
                      failure_of(command, finished), words.empty() ? "" : ":", words)};
}

}  // namespace

std::optional<Reply> ask(const Command& command, const std::string& json, const detail::Run& run) {
  const auto halted = [&] { return run.must_halt(); };
  if (halted()) {
    return std::nullopt;
  }
  const double start = run.seconds();
  const Finished finished =
      run_process(command.arguments, command.folder, json + '\n', command.timeout, halted);
  if (finished.end == Finished::End::halted) {
    return std::nullopt;
  }
  Reply reply = reply_of(command, finished);
  reply.seconds = run.seconds() - start;
  return reply;
}

}  // namespace skerry::io
