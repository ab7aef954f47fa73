// Lemke and Howson's method (1964). There is a path for each strategy, and their lengths differ by
// orders of size, so each round gives a little work to all of them and more to a few.
#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <numeric>

#include "finite/methods.hpp"
#include "finite/polytope.hpp"

namespace skerry::finite {
namespace {

/// The mixtures of a mover's rival, under the bounds that the mover's payoffs set.
Polytope::Shape shape_for(const Regrets& game, int mover) {
  const int rows = game.sizes()[mover];
  Polytope::Shape shape{rows, static_cast<int>(game.profiles() / rows)};
  const double scale = 1 / std::max(game.greatest_loss(mover), 1.0);
  shape.matrix.assign(game.of(mover).begin(), game.of(mover).end());
  for (double& entry : shape.matrix) {
    entry = 2 + entry * scale;
  }
  return shape;
}

class Paths {
 public:
  Paths(const Regrets& game, Effort& effort)
      : game_(game),
        effort_(effort),
        movers_(movers_of(game.sizes())),
        shapes_{shape_for(game, movers_[1]), shape_for(game, movers_[0])},
        walkers_(effort.run().workers(), {Polytope(shapes_[0]), Polytope(shapes_[1])}) {
    for (int label = 0; label < shapes_[0].columns + shapes_[1].columns; ++label) {
      paths_.push_back({label});
      const auto place = static_cast<std::size_t>(effort.uniform() * (label + 1));
      std::swap(paths_.back(), paths_[place]);
    }
  }

  bool follow(const Judge& judge) {
    constexpr std::size_t narrowing = 8;
    perturb();
    const auto labels = static_cast<double>(paths_.size());
    for (double work = labels * 16 * (8 * labels + 500); !paths_.empty(); work *= 3) {
      for (std::size_t width = paths_.size();;
           width = std::max<std::size_t>(width / narrowing, 2)) {
        if (pass(width, std::min(work, effort_.left()) / static_cast<double>(width), judge)) {
          return true;
        }
        if (effort_.spent()) {
          return false;
        }
        if (width <= 2) {
          break;
        }
      }
      std::erase_if(paths_, [](const Path& path) { return path.ended; });
    }
    return false;
  }

 private:
  using Walker = std::array<Polytope, 2>;

  struct Path {
    int label;
    double allowed = 0;  ///< The most work that it has had.
    double cost = 0;     ///< In this pass.
    bool ended = false;
    std::optional<Candidate> end{};
  };

  void perturb() {
    shapes_[0].perturb(attempt_, effort_);
    shapes_[1].perturb(attempt_, effort_);
    ++attempt_;
  }

  std::optional<Candidate> end_of(Walker& walker) const {
    Candidate candidate{Mixed(game_.players(), {1}), Supports(game_.players(), {0})};
    for (int side = 0; side < 2; ++side) {
      if (!walker[side].refresh()) {
        return std::nullopt;
      }
      candidate.profile[movers_[side]] = walker[side].mixture();
      candidate.supports[movers_[side]] = walker[side].basic();
    }
    return candidate;
  }

  template <class Unwanted>
  void walk(Path& path, Walker& walker, double work, Unwanted unwanted) const {
    walker[0].reset();
    walker[1].reset();
    const int first_side = path.label < shapes_[0].columns ? 0 : 1;
    const int dropped = path.label - first_side * shapes_[0].columns;
    int side = first_side;
    int entering = dropped;
    for (unsigned pivots = 1; path.cost < work && (pivots % 64 != 0 || !unwanted()); ++pivots) {
      const int leaving = walker[side].pivot(entering);
      path.cost = walker[0].operations() + walker[1].operations();
      const auto [rows, columns] = std::pair(shapes_[side].rows, shapes_[side].columns);
      if (leaving < 0 || leaving == (side == first_side ? dropped : columns + dropped)) {
        path.ended = true;
        path.end = leaving < 0 ? std::nullopt : end_of(walker);
        return;
      }
      entering = across(leaving, columns, rows);
      side = 1 - side;
    }
    path.allowed = work;
  }

  /// The first path in order that arrives wins, whichever thread is quicker.
  bool pass(std::size_t width, double work, const Judge& judge) {
    width = std::min(width, paths_.size());
    detail::Run& run = effort_.run();
    for (std::size_t next = 0; next < width && !effort_.spent();) {
      std::vector<Path> tried(paths_.begin() + static_cast<std::ptrdiff_t>(next),
                              paths_.begin() + static_cast<std::ptrdiff_t>(width));
      std::atomic<std::size_t> taken = 0;
      std::atomic<std::size_t> winner = tried.size();
      const auto take_turns = [&](std::size_t, std::size_t, int worker) {
        for (std::size_t i = taken++; i < winner && !run.must_halt(); i = taken++) {
          if (!tried[i].ended && tried[i].allowed * 1.5 < work) {
            walk(tried[i], walkers_[worker], work, [&] { return winner < i || run.must_halt(); });
          }
          for (std::size_t best = winner;
               tried[i].end && i < best && !winner.compare_exchange_weak(best, i);) {
          }
        }
      };
      run.parallel(walkers_.size(), work * static_cast<double>(tried.size()) / 40, take_turns);
      for (Path& path : std::span(tried).first(std::min(winner + 1, tried.size()))) {
        effort_.spend(path.cost + 100);
        paths_[next++] = {path.label, path.allowed, 0, path.ended};
        if (path.end) {
          if (judge(*path.end)) {
            return true;
          }
          perturb();
        }
      }
    }
    return false;
  }

  const Regrets& game_;
  Effort& effort_;
  std::vector<int> movers_;
  std::array<Polytope::Shape, 2> shapes_;  ///< Of each mover's mixtures.
  std::vector<Walker> walkers_;
  std::vector<Path> paths_;
  int attempt_ = 0;
};

}  // namespace

bool lemke_howson(const Regrets& game, Effort& effort, const Judge& judge) {
  return Paths(game, effort).follow(judge);
}

}  // namespace skerry::finite
