#pragma once

#include <string_view>

namespace skerry::report {

/// A line on standard error that rewrites itself. It shows only on a terminal, and only once the
/// work has taken long enough to wonder about.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  [[nodiscard]] bool enabled() const { return enabled_; }
  void show(double seconds, std::string_view text);
  void clear();

 private:
  bool enabled_;
  bool visible_ = false;
  double shown_at_ = 0;
};

}  // namespace skerry::report
