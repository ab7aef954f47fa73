// Another program as a problem's function.
#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "problem.hpp"

namespace skerry {

/// It gets a candidate as a JSON object on standard input, and prints its outputs.
struct Command {
  std::vector<std::string> arguments{};  ///< The program comes first. No shell reads them.
  std::filesystem::path folder = ".";    ///< Where it runs.
  double timeout = std::numeric_limits<double>::infinity();  ///< In seconds, for one candidate.
  /// The keys that it uses if it prints a JSON object, in the order of its plain numbers.
  std::vector<std::string> outputs{};
};

/// A costly problem whose outputs, in the order of `goals`, are what the command prints.
Problem problem_of(std::vector<Variable> variables, Command command, Goals goals = {});

}  // namespace skerry
