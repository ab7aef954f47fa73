#pragma once

#include <string>
#include <string_view>

#include "report/bins.hpp"
#include "report/plot.hpp"
#include "report/table.hpp"

namespace skerry::report {

/// One HTML file with no scripts and nothing to fetch. Whatever it is given stays text.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void table(const Rows& rows);
  void figure(const Plot& plot, std::string_view caption);
  void figure(const HeatMap& map, std::string_view caption);
  void figure(const Bins& bins, std::string_view caption);

  [[nodiscard]] std::string html() const;

 private:
  void add_figure(std::string_view svg, std::string_view caption);

  std::string html_;
};

/// Text as HTML or SVG.
std::string escape(std::string_view text);

}  // namespace skerry::report
