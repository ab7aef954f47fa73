// A picture of containers and how full they are, as SVG that takes its colours from the page.
#pragma once

#include <string>
#include <vector>

namespace skerry::report {

struct Bins {
  static constexpr std::size_t max_named = 80;  ///< More are drawn small, with no names.

  struct Slice {
    double share = 0;
    int kind = 0;
    std::string name{};
  };

  struct Bin {
    std::string name;
    std::vector<std::vector<Slice>> bars;  ///< As many in every bin.
    bool closed = false;
  };

  struct Kind {
    std::string name;
    int colour = 0;  ///< That of a plot's series of this number.
  };

  std::string name;
  std::vector<Kind> kinds;
  std::string closed;  ///< What the legend calls such bins.
  std::vector<Bin> bins{};
};

std::string as_svg(const Bins& bins);

}  // namespace skerry::report
