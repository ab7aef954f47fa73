// Lemke and Howson's method (1964). There is a path for each strategy, and their lengths differ by
// orders of size, so each round gives a little work to all of them and more to a few.
// First among those few is another kind of path, far shorter where the players are nearly opposed:
// each answers a blend of the other's mixture and a prior, whose share falls to nothing (van den
// Elzen and Talman, 1991).
#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <numeric>

#include "finite/methods.hpp"
#include "finite/polytope.hpp"
#include "finite/vectors.hpp"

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

/// The bounds that are left when a random, roughly even mixture has taken all that it can.
std::vector<double> after_prior(const Polytope::Shape& shape, Effort& effort) {
  std::vector<double> prior(shape.columns);
  std::ranges::generate(prior, [&] { return 1 + effort.uniform(); });
  std::vector<double> bounds(shape.rows);
  add_rows(bounds, {shape.matrix.data(), bounds.size()}, prior);
  const double most = std::ranges::max(bounds);
  std::ranges::transform(bounds, bounds.begin(), [&](double used) { return 1 - used / most; });
  return bounds;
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
    prior_ = {after_prior(shapes_[0], effort), after_prior(shapes_[1], effort)};
    paths_.insert(paths_.begin(), {-1});
  }

  bool follow(const Judge& judge) {
    constexpr std::size_t narrowing = 8;
    constexpr double favour = 6;
    perturb();
    const auto labels = static_cast<double>(paths_.size());
    for (double work = labels * 16 * (8 * labels + 500); !paths_.empty(); work *= 3) {
      for (std::size_t width = paths_.size();;
           width = std::max<std::size_t>(width / narrowing, 2)) {
        if (pass(width,
                 std::min(width <= 2 ? favour * work : work, effort_.left()) /
                     static_cast<double>(width),
                 judge)) {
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
    int label;  ///< The strategy that is dropped, or -1 for the path from the prior.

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

  enum class Step : unsigned char { onward, arrived, spoilt };

  [[nodiscard]] int twin(int side, int label) const {
    return across(label, shapes_[side].columns, shapes_[side].rows);
  }

  /// Each call of the result takes a step.
  [[nodiscard]] auto dropping(int label, Walker& walker) const {
    walker[0].reset();
    walker[1].reset();
    const int first = label < shapes_[0].columns ? 0 : 1;
    const int dropped = label - first * shapes_[0].columns;
    return [=, this, &walker, side = first, entering = dropped]() mutable {
      const int leaving = walker[side].pivot(entering);
      if (leaving < 0 || leaving == (side == first ? dropped : twin(first, dropped))) {
        return leaving < 0 ? Step::spoilt : Step::arrived;
      }
      entering = twin(side, leaving);
      side = 1 - side;
      return Step::onward;
    };
  }

  [[nodiscard]] auto tracing(Walker& walker) const {
    // At time 0 each player is about to play its best reply to the prior.
    const auto reply = [&](int side) {
      return static_cast<int>(std::ranges::min_element(prior_[1 - side]) -
                              prior_[1 - side].begin());
    };
    bool sound = true;
    for (int side = 0; side < 2; ++side) {
      walker[side].reset(prior_[side]);
      sound = sound && walker[side].swap(reply(side), twin(1 - side, reply(1 - side)));
    }
    return [=, this, &walker, time = 0.0, direction = 1]() mutable {
      if (!sound) {
        return Step::spoilt;
      }
      double span = direction > 0 ? 1 - time : time;
      const std::array blocked{walker[0].obstacle(span), walker[1].obstacle(span)};
      const int side = blocked[1] >= 0 ? 1 : 0;
      walker[0].slide(span);
      walker[1].slide(span);
      time += direction * span;
      if (blocked[side] < 0 || !(time > 0)) {
        return direction > 0 && time > 0 ? Step::arrived : Step::spoilt;
      }
      // Time stands while the other side pivots, and then runs whichever way keeps this one
      // feasible.
      const int leaving = walker[1 - side].pivot(twin(side, blocked[side]));
      if (leaving < 0 || !walker[side].swap(twin(1 - side, leaving), blocked[side])) {
        return Step::spoilt;
      }
      if (walker[side].entered_falling()) {
        walker[0].reverse();
        walker[1].reverse();
        direction = -direction;
      }
      return Step::onward;
    };
  }

  template <class Unwanted>
  void walk(Path& path, Walker& walker, double work, Unwanted unwanted) const {
    const auto go = [&](auto step) {
      for (unsigned steps = 1; path.cost < work && (steps % 64 != 0 || !unwanted()); ++steps) {
        const Step outcome = step();
        path.cost = walker[0].operations() + walker[1].operations();
        if (outcome != Step::onward) {
          path.ended = true;
          path.end = outcome == Step::arrived ? end_of(walker) : std::nullopt;
          return;
        }
      }
      path.allowed = work;
    };
    path.label < 0 ? go(tracing(walker)) : go(dropping(path.label, walker));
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
  std::array<std::vector<double>, 2> prior_;
  std::vector<Path> paths_;
  int attempt_ = 0;
};

}  // namespace

bool lemke_howson(const Regrets& game, Effort& effort, const Judge& judge) {
  return Paths(game, effort).follow(judge);
}

}  // namespace skerry::finite
