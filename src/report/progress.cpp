#include "report/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace skerry::report {
namespace {

constexpr double seconds_between_updates = 0.1;
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(bool quiet) : enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(double seconds, std::string_view text) {
  if (!enabled_ || seconds - shown_at_ < seconds_between_updates) {
    return;
  }
  // A line that wrapped could not be erased.
  winsize window{};
  const bool measured = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  const std::string line = fmt::format("{:.1f} s  {}", seconds, text);
  fmt::print(stderr, "{}{}", erase_line,
             line.substr(0, measured ? window.ws_col - 1 : line.size()));
  shown_at_ = seconds;
  visible_ = true;
}

void ProgressLine::clear() {
  if (visible_) {
    static_cast<void>(std::fputs(erase_line, stderr));
    visible_ = false;
  }
}

}  // namespace skerry::report
