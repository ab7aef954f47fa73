// A search's state, with what it is the state of.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/campaign.hpp"
#include "skerry/optimize.hpp"

namespace skerry::detail {

/// Where a search ran. A resumed one keeps to it, as the bits differ from one to another.
enum class Venue : unsigned char { cpu, gpu_evaluates, gpu_whole };

/// A hash of the variables, the goals and the model.
std::string identity_of(const Problem& problem);
/// All else that shapes a search, as it would be said. Limits and threads may change.
std::vector<std::pair<std::string_view, std::string>> settings_of(const OptimizeOptions& options);

std::string save_search(const Problem& problem, const OptimizeOptions& options, Venue venue,
                        Campaign& campaign);

/// A checkpoint that is being opened. Its errors say why it is refused.
class SavedSearch {
 public:
  /// Errors call it `name`.
  SavedSearch(std::string name, std::string_view bytes, const Problem& problem,
              const OptimizeOptions& options);

  [[nodiscard]] Venue venue() const { return venue_; }
  void restore(Campaign& campaign);
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  std::string name_;
  Archive archive_;
  Venue venue_ = Venue::cpu;
};

/// The file of `OptimizeOptions::checkpoint`, if there is one yet.
std::optional<SavedSearch> open_checkpoint(const Problem& problem, const OptimizeOptions& options);

}  // namespace skerry::detail
