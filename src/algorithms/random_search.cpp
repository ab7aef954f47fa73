// Random search: uniform points, whatever came before. It is the baseline that any other algorithm
// has to beat, and the search's patience says when it stops.
#include <algorithm>

#include "algorithms/algorithms.hpp"
#include "algorithms/population.hpp"

namespace skerry::detail {
namespace {

class RandomSearch final : public Strategy {
 public:
  RandomSearch(const Setting& setting, int island)
      : setting_(setting),
        island_(island),
        count_(setting.options.population.value_or(setting.costly ? 16 : 128)) {}

  void ask(Brood& brood, u64 generation) override {
    sample_box(setting_, island_, generation, count_, brood);
  }
  void tell(Brood& /*brood*/, u64 /*generation*/) override {}

  /// One generation, so that patience runs out on time.
  [[nodiscard]] u64 epoch_cost() const override { return count_; }
  void archive(Archive& /*archive*/) override {}

 private:
  const Setting& setting_;
  int island_;
  int count_;
};

}  // namespace

std::unique_ptr<Strategy> make_random_search(const Setting& setting, int island) {
  return std::make_unique<RandomSearch>(setting, island);
}

}  // namespace skerry::detail
