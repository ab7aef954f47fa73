#include "report/account.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/source.hpp"

namespace skerry::report {

std::string as_text(const Account& account) {
  std::string text = account.title.empty() ? "" : io::printable(account.title) + "\n\n";
  text += account.verdict + "\n\n";
  text += account.rows.empty() ? "" : as_text(account.rows) + '\n';
  for (const std::string& note : account.notes) {
    text += note + '\n';
  }
  return text;
}

Page page_of(const Account& account, std::string_view untitled) {
  Page page(account.title.empty() ? untitled : account.title);
  page.paragraph(account.verdict);
  page.table(account.rows);
  for (const std::string& note : account.notes) {
    page.paragraph(note);
  }
  return page;
}

std::string figure(double value, int digits) {
  return std::isfinite(value) ? fmt::format("{:.{}g}", value, digits) : "undefined";
}

std::string effort(const Summary& summary, std::uint64_t seed) {
  const bool gpu = summary.device == Device::cuda;
  return fmt::format(
      "{} evaluations on the {} in {}{}, with seed {}.", with_commas(summary.evaluations),
      gpu ? "GPU" : "CPU", duration(summary.seconds),
      gpu ? fmt::format(" ({} of it start-up)", duration(summary.startup_seconds)) : "", seed);
}

}  // namespace skerry::report
