// Options with typed values, and errors that name the option, the value and what would work.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "skerry/kernel/settings.hpp"

namespace skerry::cli {

template <class T>
bool parses(const std::string& text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

/// CLI11's own conversions read 010 as octal and -1 as the largest count, and refuse 1e9.
template <class T>
T number(const std::string& option, const std::string& text) {
  T value{};
  double real = 0;
  if (parses(text, value)) {
    return value;
  }
  if constexpr (std::is_integral_v<T>) {
    constexpr auto most = std::numeric_limits<T>::max();
    if (parses(text, real) && real >= 0 && real == std::floor(real) &&
        real < static_cast<double>(most)) {
      return static_cast<T>(real);
    }
    throw CLI::ValidationError(
        fmt::format("{} is '{}', but it must be a whole number up to {}, such as 1000 or 1e6",
                    option, text, most));
  }
  throw CLI::ValidationError(
      fmt::format("{} is '{}', but it must be a number, such as 0.5", option, text));
}

/// Adds options to one section of a command's help.
class Section {
 public:
  Section(CLI::App& app, std::string name) : app_(app), name_(std::move(name)) {}

  void text(const std::string& option, const std::string& kind, const std::string& help,
            const std::function<void(const std::string&)>& set) {
    app_.add_option_function<std::string>(option, set, help)->type_name(kind)->group(name_);
  }

  template <class T>
  void file(const std::string& option, const std::string& kind, const std::string& help,
            std::optional<T>& place) {
    text(option, kind, help, [option, &place](const std::string& given) {
      if (given.empty()) {
        throw CLI::ValidationError(fmt::format("{} is empty, but it needs a file", option));
      }
      place = given;
    });
  }

  /// One number is both ends.
  void interval(const std::string& option, const std::string& help, Bounds& place) {
    text(option, "X|LO:HI", help, [option, &place](const std::string& given) {
      const std::size_t colon = given.find(':');
      place = {number<double>(option, given.substr(0, colon)),
               number<double>(option, given.substr(colon + 1))};
    });
  }

  void flag(const std::string& option, const std::string& help, bool& value) {
    app_.add_flag(option, value, help)->group(name_);
  }

  /// `place()` gives what to assign to.
  template <class T, class Place>
  void value(const std::string& option, const std::string& kind, const std::string& help,
             Place place) {
    text(option, kind, help, [=](const std::string& given) { place() = number<T>(option, given); });
  }

  template <class T, class Place>
  void choice(const std::string& option, const std::vector<std::pair<std::string_view, T>>& choices,
              const std::string& help, Place place) {
    std::vector<std::string_view> names(choices.size());
    std::ranges::transform(choices, names.begin(), [](const auto& pair) { return pair.first; });
    const std::string all = fmt::format("{}", fmt::join(names, "|"));
    text(option, all, help, [=](const std::string& given) {
      const auto found = std::ranges::find(names, given);
      if (found == names.end()) {
        throw CLI::ValidationError(
            fmt::format("{} is '{}', but it must be {}", option, given, all));
      }
      place() = choices[found - names.begin()].second;
    });
  }

 private:
  CLI::App& app_;
  std::string name_;
};

template <class T>
auto in(T& place) {
  return [&place]() -> T& { return place; };
}

}  // namespace skerry::cli
