// Searches for placements on the engine's loop. An island holds one layout and improves it locally
// for an epoch, and then takes its neighbour's if that is better.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "place/layout.hpp"
#include "place/needs.hpp"
#include "skerry/detail/run.hpp"

namespace skerry::placement {

class Improver {
 public:
  virtual ~Improver() = default;

  /// Works for about `effort` evaluations, and returns how many. `age` goes from 0 to 1.
  virtual std::uint64_t improve(std::uint64_t effort, double age, Random& random) = 0;

  /// A sound layout, and its cost, of which less is better.
  [[nodiscard]] virtual const Seats& emigrant() const = 0;
  [[nodiscard]] virtual double cost() const = 0;
  virtual void welcome(const Seats& migrant, double cost) = 0;
  /// Whether nothing can be better.
  [[nodiscard]] virtual bool finished() const { return false; }
};

/// One stage of the work for a plan.
struct Stage {
  std::string_view name;
  std::uint64_t effort = 0;  ///< For each island.
  std::optional<double> seconds{};
  std::optional<std::uint64_t> patience{};  ///< The effort in vain after which it ends.
};

/// What all the stages of one call share.
struct Campaign {
  const PlaceOptions& options;
  detail::Run run{options.threads, options.stop};
  int stages = 0;
  Summary summary{};

  [[nodiscard]] int max_moves() const;
  [[nodiscard]] Random random(int island, std::uint64_t epoch) const;
  /// Returns the best emigrant.
  Seats evolve(const Stage& stage, const std::function<std::unique_ptr<Improver>()>& make);
};

/// Closes nodes, or trades them for cheaper or larger ones.
std::unique_ptr<Improver> make_packer(const Board& board, const Seats& start,
                                      const std::vector<Need>& needs, double least_cost,
                                      int max_moves);

struct Aims {
  Weights weights;
  double move = 0;  ///< The cost of one.
  bool compact =
      false;  ///< Whether nodes weigh so much that one is taken only in exchange for another.
};

/// It is likely to be given `effort` evaluations.
std::unique_ptr<Improver> make_annealer(const Board& board, const Seats& start, const Aims& aims,
                                        int max_moves, double effort);

/// Takes back every move that gains less than it costs, as far as that breaks no rule.
Seats without_idle_moves(const Board& board, const Seats& seats, const Aims& aims);

/// The nodes that are past their capacity or their headroom, the hardest to relieve first.
std::vector<int> overfull_today(const Board& board);

/// Today's placement, with those relieved, and a node for each waiting pod that can have one. There
/// is none if they cannot be relieved.
std::optional<Seats> first_seats(const Board& board, Campaign& campaign);

}  // namespace skerry::placement
