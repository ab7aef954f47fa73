// A problem with what only its file knows, for the command line.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "skerry/problem.hpp"

namespace skerry::detail {

class CommandModel;

struct ProblemFile {
  Problem problem;
  std::vector<std::string> constraints;      ///< The text that each of the goals' came from.
  std::vector<std::filesystem::path> files;  ///< Everything that the problem reads, itself too.
  std::shared_ptr<CommandModel> command;     ///< The model, if it is another program.

  static ProblemFile read(const std::filesystem::path& path);
  static ProblemFile parse(std::string text, const std::filesystem::path& path);
};

}  // namespace skerry::detail
