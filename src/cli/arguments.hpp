// The command line as plain values.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "present/place.hpp"
#include "skerry/nash.hpp"
#include "skerry/optimize.hpp"
#include "skerry/shrink.hpp"
#include "skerry/sweep.hpp"

namespace skerry::cli {

enum Exit : std::uint8_t { answered = 0, unanswered = 1, bad_input = 2, interrupted = 130 };

struct Output {
  bool json = false;
  bool quiet = false;
  std::optional<std::string> report;
};

struct NashCommand {
  std::string game;
  std::optional<std::string> check;  ///< JSON, or the name of a file that holds it.
  bool all = false;
  std::vector<SweepAxis> sweep;
  NashOptions options;
  Output output;
};

struct OptimizeCommand {
  std::string problem;
  std::optional<std::string> start;  ///< JSON, or the name of a file of it or of a table.
  std::optional<std::string> log;
  std::optional<std::string> front;
  OptimizeOptions options;
  Output output;
};

struct PlaceCommand {
  std::vector<std::string> files;
  present::PlaceRequest request;
  std::optional<std::filesystem::path> kubectl;
  Output output;
};

struct ShrinkCommand {
  ShrinkOptions options;
  Output output;
};

struct LaunchCommand {
  std::optional<std::filesystem::path> lock;
  std::vector<std::string> words;  ///< The compiler and its arguments.
};

using Arguments =
    std::variant<Exit, NashCommand, OptimizeCommand, PlaceCommand, ShrinkCommand, LaunchCommand>;

/// An `Exit` means that help or an error has been printed, and there is nothing more to do.
Arguments parse_arguments(int argc, const char* const* argv);

}  // namespace skerry::cli
