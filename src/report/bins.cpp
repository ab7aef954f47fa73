#include "report/bins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/source.hpp"
#include "report/page.hpp"

namespace skerry::report {
namespace {

constexpr int width = 720;
constexpr int legend_height = 26;
constexpr std::string_view open_style = "fill:var(--rule)";
constexpr std::string_view closed_style = "fill:none;stroke:var(--s3)";

struct Drawing {
  std::string svg;
  int height;
};

std::string style_of(const Bins::Kind& kind) { return fmt::format("fill:var(--s{})", kind.colour); }

std::string legend_of(const Bins& bins) {
  std::vector<char> shown(bins.kinds.size());
  for (const Bins::Bin& bin : bins.bins) {
    for (const Bins::Slice& slice : bin.bars.front()) {
      shown[slice.kind] = 1;
    }
  }
  std::string svg;
  std::size_t x = 1;
  const auto add = [&](std::string_view style, std::string_view name) {
    svg += fmt::format(R"(<rect x="{}" y="3" width="11" height="11" style="{}"/>)"
                       R"(<text x="{}" y="13">{}</text>)",
                       x, style, x + 16, escape(name));
    x += 36 + 7 * io::count_characters(name);
  };
  for (std::size_t k = 0; k < shown.size(); ++k) {
    if (shown[k] != 0) {
      add(style_of(bins.kinds[k]), bins.kinds[k].name);
    }
  }
  if (std::ranges::any_of(bins.bins, &Bins::Bin::closed)) {
    add(closed_style, bins.closed);
  }
  return svg;
}

/// The end of a name tells more than its start, which its fellows share.
std::string shortened(std::string_view name) {
  constexpr std::size_t max_characters = 22;
  if (io::count_characters(name) <= max_characters) {
    return std::string(name);
  }
  name.remove_prefix(name.size() - std::min(name.size(), 4 * max_characters));
  while (io::count_characters(name) >= max_characters ||
         (!name.empty() && (name.front() & 0xc0) == 0x80)) {
    name.remove_prefix(1);
  }
  return fmt::format("…{}", name);
}

/// Each bin has its name, and bars that fill from the left.
Drawing named(const Bins& bins) {
  constexpr int columns = 4;
  constexpr int pitch = width / columns;
  constexpr double length = pitch - 14;
  const int row_height = 26 + 12 * static_cast<int>(bins.bins.front().bars.size());
  Drawing drawing{};
  for (int i = 0; const Bins::Bin& bin : bins.bins) {
    const int left = 1 + i % columns * pitch;
    int top = i++ / columns * row_height;
    drawing.height = top + row_height;
    drawing.svg += fmt::format(R"(<g><title>{}</title><text x="{}" y="{}">{}</text>)",
                               escape(bin.name), left, top + 13, escape(shortened(bin.name)));
    top += 18;
    for (const auto& bar : bin.bars) {
      drawing.svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="9" style="{}"/>)", left,
                                 top, length, bin.closed ? closed_style : open_style);
      for (double filled = 0; const Bins::Slice& slice : bar) {
        const double share = std::min(slice.share, 1 - filled);
        drawing.svg += fmt::format(
            R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="9" style="{}"><title>{}</title></rect>)",
            left + filled * length, top, std::max(share * length - 0.8, share * length * 0.7),
            style_of(bins.kinds[slice.kind]), escape(slice.name));
        filled += share;
      }
      top += 12;
    }
    drawing.svg += "</g>\n";
  }
  return drawing;
}

/// Each bin is columns that fill from below. A path for each colour keeps the page small.
Drawing unnamed(const Bins& bins) {
  const auto count = static_cast<double>(bins.bins.size());
  const auto bars = static_cast<int>(bins.bins.front().bars.size());
  const int bar_width = std::clamp(static_cast<int>(250 / std::sqrt(count) / bars), 2, 8);
  const int pitch = bars * bar_width + (bar_width > 4 ? 4 : 2);
  const int tall = std::max(12, 2 * pitch);
  const int columns = (width - 1) / pitch;
  std::vector<std::string> paths(bins.kinds.size() + 2);  // Open bins, closed ones, and the kinds.
  const auto box = [&](std::size_t path, int left, double bottom, int across, double up) {
    paths[path] += fmt::format("M{} {:.1f}h{}v{:.1f}h-{}z", left, bottom, across, -up, across);
  };
  Drawing drawing{};
  for (int i = 0; const Bins::Bin& bin : bins.bins) {
    int left = 1 + i % columns * pitch;
    const int bottom = i++ / columns * (tall + 4) + tall;
    drawing.height = bottom + 4;
    box(bin.closed ? 1 : 0, left, bottom, bars * bar_width, tall);
    for (const auto& bar : bin.bars) {
      for (double filled = 0; const Bins::Slice& slice : bar) {
        const double share = std::min(slice.share, 1 - filled);
        box(2 + slice.kind, left, bottom - filled * tall, bar_width, share * tall);
        filled += share;
      }
      left += bar_width;
    }
  }
  for (std::size_t p = 0; p < paths.size(); ++p) {
    const std::string style =
        p < 2 ? std::string(p == 0 ? open_style : closed_style) : style_of(bins.kinds[p - 2]);
    drawing.svg += fmt::format("<path style=\"{};stroke-width:.6\" d=\"{}\"/>\n", style, paths[p]);
  }
  return drawing;
}

}  // namespace

std::string as_svg(const Bins& bins) {
  const Drawing drawing = bins.bins.size() <= Bins::max_named ? named(bins) : unnamed(bins);
  return fmt::format(R"svg(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">)svg"
                     R"svg({}<g transform="translate(0 {})">{}</g></svg>)svg"
                     "\n",
                     width, legend_height + drawing.height, escape(bins.name), legend_of(bins),
                     legend_height, drawing.svg);
}

}  // namespace skerry::report
