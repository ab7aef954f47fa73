// The most crowded point goes, and only then is the next one chosen (Kukkonen and Deb, 2006).
// Dropping all at once would take both of two close neighbours, and leave a gap.
#include "fronts/thinning.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace skerry::detail {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Two objectives: the crowding distance of NSGA-II, between a point's two neighbours.
class Chain {
 public:
  explicit Chain(const Points& front) : front_(front), links_(front.size()) {
    for (int i = 0; i < front.size(); ++i) {
      links_[i] = {i - 1, i + 1};
    }
  }

  [[nodiscard]] double room(int i) const {
    const auto [before, after] = links_[i];
    if (before < 0 || after == std::ssize(links_)) {
      return endless;
    }
    return (front_[after][0] - front_[before][0]) + (front_[before][1] - front_[after][1]);
  }

  void drop(int i) {
    const auto [before, after] = links_[i];
    if (before >= 0) {
      links_[before].second = after;
    }
    if (after < std::ssize(links_)) {
      links_[after].first = before;
    }
  }

 private:
  const Points& front_;
  std::vector<std::pair<int, int>> links_;
};

/// More objectives, where neighbours along one say little of distance. A point's room is the least
/// that any other would have to improve to cover it (Li, Yang and Liu, 2014), so one that lags
/// behind the front has little.
class Cloud {
 public:
  explicit Cloud(const Points& front)
      : objectives_(front.objectives),
        groups_((front.size() + width - 1) / width),
        reach_((160 + static_cast<int>(std::sqrt(front.size()))) / width),
        numbers_(static_cast<std::size_t>(groups_) * objectives_, Group{} + far),
        own_(objectives_) {
    for (int i = 0; i < front.size(); ++i) {
      for (int m = 0; m < objectives_; ++m) {
        at(i / width, m)[i % width] = static_cast<float>(front[i][m]);
      }
    }
  }

  double room(int i) {
    const int home = i / width;
    for (int m = 0; m < objectives_; ++m) {
      own_[m] = Group{} + at(home, m)[i % width];
    }
    drop(i);
    Group least = Group{} + far;
    // Near points are near in the first objective, so a large front needs no look at all of them.
    for (int g = std::max(0, home - reach_); g < std::min(groups_, home + reach_); ++g) {
      Group sum{};
      for (int m = 0; m < objectives_; ++m) {
        const Group gap = at(g, m) - own_[m];
        sum += gap * (gap > 0 ? gap : 0);
      }
      least = sum < least ? sum : least;
    }
    at(home, 0)[i % width] = own_[0][0];
    return std::min({least[0], least[1], least[2], least[3]});
  }

  void drop(int i) { at(i / width, 0)[i % width] = far; }

 private:
  static constexpr int width = 4;
  static constexpr float far = 1e18F;
  using Group = float __attribute__((vector_size(width * sizeof(float))));

  Group& at(int group, int m) { return numbers_[group * objectives_ + m]; }

  int objectives_;
  int groups_;
  int reach_;
  std::vector<Group> numbers_;
  std::vector<Group> own_;
};

/// The other objectives count a little, so that no outlier wins by a hair.
int best_in(const Points& front, int objective) {
  std::pair best{endless, 0};
  for (int i = 0; i < front.size(); ++i) {
    double cost = front[i][objective];
    for (int m = 0; m < front.objectives; ++m) {
      cost += 1e-3 * front[i][m];
    }
    best = std::min(best, {cost, i});
  }
  return best.second;
}

template <class Crowd>
std::vector<double> thin_out(Crowd crowd, int keep, std::vector<double> rooms) {
  const auto room = [&](int i) { return rooms[i] == endless ? endless : crowd.room(i); };
  const auto size = static_cast<int>(rooms.size());
  if (keep < size) {
    std::vector<std::pair<double, int>> heap(size);
    for (int i = 0; i < size; ++i) {
      heap[i] = {room(i), i};
    }
    std::ranges::make_heap(heap, std::greater{});
    // Room only grows, so an entry needs bringing up to date only when it comes to the top.
    while (std::ssize(heap) > keep) {
      std::ranges::pop_heap(heap, std::greater{});
      auto& [noted, i] = heap.back();
      if (const double now = room(i); now > noted) {
        noted = now;
        std::ranges::push_heap(heap, std::greater{});
      } else {
        crowd.drop(i);
        rooms[i] = no_room;
        heap.pop_back();
      }
    }
  }
  for (int i = 0; i < size; ++i) {
    rooms[i] = rooms[i] == no_room ? no_room : room(i);
  }
  return rooms;
}

}  // namespace

std::vector<double> thin(const Points& front, int keep, std::span<const int> favoured) {
  std::vector<double> rooms(front.size());
  for (const int i : favoured) {
    rooms[i] = endless;
  }
  if (front.objectives == 2) {
    return thin_out(Chain(front), keep, std::move(rooms));
  }
  for (int m = 0; m < front.objectives && std::ssize(favoured) + m < keep; ++m) {
    rooms[best_in(front, m)] = endless;
  }
  return thin_out(Cloud(front), keep, std::move(rooms));
}

}  // namespace skerry::detail
