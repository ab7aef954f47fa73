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
      : front_(front),
        size_(front.size()),
        reach_(128 + static_cast<int>(std::sqrt(size_))),
        nearest_(size_, {0, -1}),
        dropped_(size_) {}

  double room(int i) {
    auto& [least, nearest] = nearest_[i];
    if (nearest >= 0 && dropped_[nearest] == 0) {
      return least;
    }
    least = endless;
    const double* own = front_[i];
    const auto look_at = [&, &least = least, &nearest = nearest](int j) {
      double sum = 0;
      for (int m = 0; m < front_.objectives; ++m) {
        const double gap = front_[j][m] - own[m];
        sum += gap * (gap + std::abs(gap));
      }
      if (sum < least && dropped_[j] == 0) {
        least = sum;
        nearest = j;
      }
    };
    // Near points are near in the first objective, so a large front needs no look at all of them.
    for (int j = i + 1; j < std::min(size_, i + reach_); ++j) {
      look_at(j);
    }
    for (int j = std::max(0, i - reach_); j < i; ++j) {
      look_at(j);
    }
    return least;
  }

  void drop(int i) { dropped_[i] = 1; }

 private:
  const Points& front_;
  int size_;
  int reach_;
  std::vector<std::pair<double, int>> nearest_;
  std::vector<char> dropped_;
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
