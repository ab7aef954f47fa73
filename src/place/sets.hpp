// Two containers for the search's running totals.
#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <vector>

#include "skerry/random.hpp"

namespace skerry::placement {

/// A cell for each number below a size, most of which stay at their default. With thousands of
/// workloads and of nodes an array of them all would not fit, and only the others are kept.
template <class Cell>
class Cells {
 public:
  explicit Cells(std::size_t size = 0)
      : dense_(size * sizeof(Cell) <= max_dense_bytes ? size : 0) {}

  Cell operator[](std::size_t i) const {
    if (!dense_.empty()) {
      return dense_[i];
    }
    const auto found = sparse_.find(i);
    return found == sparse_.end() ? Cell() : found->second;
  }

  void set(std::size_t i, const Cell& cell) {
    if (!dense_.empty()) {
      dense_[i] = cell;
    } else if (cell == Cell()) {
      sparse_.erase(i);
    } else {
      sparse_.insert_or_assign(i, cell);
    }
  }

 private:
  static constexpr std::size_t max_dense_bytes = std::size_t{8} << 20;

  struct Mix {
    std::size_t operator()(std::size_t i) const { return i * 0x9e3779b97f4a7c15 >> 32; }
  };

  std::vector<Cell> dense_;
  tsl::robin_map<std::size_t, Cell, Mix> sparse_;
};

/// Some of the numbers below a size, from which one can be drawn.
class Subset {
 public:
  explicit Subset(std::size_t size = 0) : places_(size, -1) {}

  [[nodiscard]] bool contains(int i) const { return places_[i] >= 0; }
  [[nodiscard]] const std::vector<int>& all() const { return members_; }

  void set(int i, bool in) {
    if (in && !contains(i)) {
      places_[i] = static_cast<int>(members_.size());
      members_.push_back(i);
    } else if (!in && contains(i)) {
      places_[members_.back()] = places_[i];
      members_[places_[i]] = members_.back();
      members_.pop_back();
      places_[i] = -1;
    }
  }

 private:
  std::vector<int> members_;
  std::vector<int> places_;
};

/// A whole number below `count`, from one word of the stream. Its bias is of no account here.
inline int below(std::size_t count, Random& random) {
  return static_cast<int>(random() * count >> 32);
}

inline int one_of(const std::vector<int>& some, Random& random) {
  return some[below(some.size(), random)];
}

}  // namespace skerry::placement
