// The contract of an algorithm whose state is on the host: ask and tell, a brood at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/brood.hpp"
#include "skerry/optimize.hpp"
#include "skerry/random.hpp"

namespace skerry::detail {

using kernel::u64;

/// What every island of a search knows. It outlives them all.
struct Setting {
  const Space& space;
  const OptimizeOptions& options;
  kernel::Key key;
  kernel::Rules rules;
  bool costly = false;
  double nanoseconds = 0;           ///< For an evaluation, if the problem itself says so.
  std::vector<Candidate> starts{};  ///< The user's, evaluated, the fittest first.

  [[nodiscard]] kernel::Moment moment(int island, u64 generation, kernel::Purpose purpose) const {
    return {key, static_cast<kernel::u32>(island), generation, purpose};
  }
  /// One stream for all that an island's generation draws for a purpose.
  [[nodiscard]] Random random(int island, u64 generation,
                              kernel::Purpose purpose = kernel::Purpose::breed) const {
    return {moment(island, generation, purpose), 0};
  }
};

/// One island's algorithm. Its random numbers are counted by island and generation, so it stores
/// none. No limit on generations or time may shape it: a limit only pauses a search.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Sizes the brood and fills in its genes, all within their bounds. An empty brood means that
  /// there is nothing to do until a migrant comes. Generations count the broods told, from 0.
  virtual void ask(Brood& brood, u64 generation) = 0;
  /// It may take the brood's rows, if it leaves others in their place.
  virtual void tell(Brood& brood, u64 generation) = 0;

  /// The evaluations of its next epoch, when it runs alone or among its like.
  [[nodiscard]] virtual u64 epoch_cost() const = 0;

  /// Migration, between epochs.
  [[nodiscard]] virtual std::vector<Candidate> emigrants(int /*count*/) const { return {}; }
  virtual void welcome(const Candidate& /*migrant*/) {}

  /// With several objectives: its candidates that no other dominates, and whether that front has
  /// stopped moving. `values` may be left empty.
  [[nodiscard]] virtual std::vector<Candidate> front() const { return {}; }
  [[nodiscard]] virtual bool settled() const { return false; }

  /// All of its state, which may be between an `ask` and its `tell`.
  virtual void archive(Archive& archive) = 0;
};

}  // namespace skerry::detail
