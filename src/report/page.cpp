#include "report/page.hpp"

#include <fmt/core.h>

#include "io/source.hpp"

namespace skerry::report {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --ink: #1d2429; --soft: #5d6870; --rule: #dde2e6; --paper: #fff;
  --s0: #0b6fa4; --s1: #d1590a; --s2: #1d2429; --s3: #1b8a5a; --s4: #b03a8c; --s5: #a88400;
  --s6: #6a55c9; --s7: #8a949b; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaed; --soft: #a0abb3; --rule: #394249; --paper: #171c20;
    --s0: #5bb8ea; --s1: #f59a56; --s2: #e6eaed; --s3: #55cf98; --s4: #e887c8; --s5: #e3c545;
    --s6: #a99af5; --s7: #7f8a92; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 46rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.15rem; margin-top: 2rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid var(--rule); }
table:has(th:nth-child(8)) { font-size: .85rem; overflow-wrap: break-word;
  th, td { padding-right: .8rem; } }
figure { margin: 0; } figcaption { color: var(--soft); font-size: .9rem; }
svg { width: 100%; font-size: 13px; fill: var(--soft); }
.grid { stroke: var(--rule); }
.line { fill: none; stroke-width: 2; stroke-linejoin: round; }
)";

}  // namespace

std::string escape(std::string_view text) {
  std::string html;
  for (const char c : io::printable(text)) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

Page::Page(std::string_view title)
    : html_(fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
)",
                        escape(title), style)) {}

void Page::heading(std::string_view text) { html_ += fmt::format("<h2>{}</h2>\n", escape(text)); }

void Page::paragraph(std::string_view text) { html_ += fmt::format("<p>{}</p>\n", escape(text)); }

void Page::table(const Rows& rows) {
  html_ += "<table>\n";
  for (const auto& row : rows) {
    html_ += "<tr>";
    for (const std::string& cell : row) {
      html_ += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", escape(cell));
    }
    html_ += "</tr>\n";
  }
  html_ += "</table>\n";
}

void Page::figure(const Plot& plot, std::string_view caption) { add_figure(as_svg(plot), caption); }

void Page::figure(const HeatMap& map, std::string_view caption) {
  add_figure(as_svg(map), caption);
}

void Page::figure(const Bins& bins, std::string_view caption) { add_figure(as_svg(bins), caption); }

void Page::add_figure(std::string_view svg, std::string_view caption) {
  html_ +=
      fmt::format("<figure>\n{}<figcaption>{}</figcaption>\n</figure>\n", svg, escape(caption));
}

std::string Page::html() const { return html_ + "</html>\n"; }

}  // namespace skerry::report
