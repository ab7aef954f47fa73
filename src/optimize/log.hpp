// Every run of a command, as a CSV file that a later search can start from.
#pragma once

#include <filesystem>
#include <vector>

#include "io/descriptor.hpp"
#include "io/table.hpp"
#include "optimize/command_model.hpp"

namespace skerry::detail {

class Log {
 public:
  /// Opens the file to add to it. One that is no log of this problem is refused and left alone.
  Log(const std::filesystem::path& path, const Problem& problem, const CommandModel& model);

  /// The points that it already has.
  [[nodiscard]] const std::vector<Start>& earlier() const { return earlier_; }

  void add(const std::vector<double>& x, const io::Reply& reply);

 private:
  void write(std::string_view bytes);

  std::filesystem::path path_;
  const Problem& problem_;
  io::Descriptor file_;
  std::vector<Start> earlier_;
};

/// The points of a table. If it is a log of `model`, which may be null, they have their outputs,
/// and those that the problem no longer allows are left out. In any other table those are errors.
std::vector<Start> starts_in(const std::filesystem::path& path, std::string text,
                             const Problem& problem, const CommandModel* model);

}  // namespace skerry::detail
