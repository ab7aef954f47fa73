#include "fronts/pareto.hpp"

#include <optional>
#include <utility>

#include "algorithms/front.hpp"
#include "cpu/isa.hpp"
#include "cpu/mating.hpp"
#include "fronts/breeding.hpp"
#include "fronts/gaussian.hpp"
#include "fronts/members.hpp"
#include "fronts/repair.hpp"
#include "fronts/watch.hpp"

namespace skerry::detail {
namespace {

class Pareto final : public Strategy {
 public:
  Pareto(const Setting& setting, int island, Cull cull)
      : setting_(setting),
        island_(island),
        size_(front_size(setting)),
        free_(free_genes(setting.space)),
        mating_(mating_for(setting, size_)),
        members_(setting, size_, std::move(cull)),
        watch_(setting) {
    if (Repair::suits(setting, size_)) {
      repair_.emplace(setting, size_);
    }
    members_.admit(setting.starts);
  }

  void ask(Brood& brood, u64 generation) override {
    const Space& space = setting_.space;
    brood.resize(size_);
    if (is(Algorithm::automatic)) {
      mating_.differential = shares_.differential_of(size_);
    }
    const bool afresh =
        generation == 0 || is(Algorithm::random) || members_.least_violation() == -lost;
    const auto stock = afresh ? kernel::Stock<double>{} : members_.stock();
    const auto moment = setting_.moment(island_, generation, kernel::Purpose::breed);
    const kernel::Genome genome{space.loci.data(),   static_cast<int>(space.loci.size()),
                                space.lowers.data(), space.uppers.data(),
                                free_.data(),        static_cast<int>(free_.size())};
    cpu::chosen_isa().run_mating(
        {genome, mating_, stock, moment, brood.genes[0], brood.genes.stride(), size_});

    Random random = setting_.random(island_, generation, kernel::Purpose::vary);
    for (int i = 0; i < size_ && (repair_ || is(Algorithm::cmaes)); ++i) {
      kernel::Stream<kernel::Scalar<double>> stream(moment, i);
      const int mother = afresh ? -1 : static_cast<int>(kernel::parent_of(stock, stream));
      if (is(Algorithm::cmaes) && !afresh) {
        take_gaussian_step(space, members_.genes(), stock.count, mother, random, brood.genes, i);
      }
      if (repair_) {
        repair_->ask(brood, i, members_.genes(), members_.outputs(), mother);
      }
    }
  }

  void tell(Brood& brood, u64 generation) override {
    if (repair_) {
      repair_->tell(brood);
    }
    int stepped = 0;
    const auto moves = members_.admit(brood.genes, brood.outputs,
                                      {brood.violation(), brood.violation() + brood.count});
    for (const auto& [child, seat] : moves) {
      stepped += child < mating_.differential ? 1 : 0;
      if (repair_) {
        repair_->seat(child, seat);
      }
    }
    if (generation > 0) {
      shares_.learn(size_, mating_.differential, stepped, static_cast<int>(moves.size()) - stepped);
    }
    if (generation % watch_.interval() == 0) {
      watch_.look(generation, members_.points(members_.leaders(Watch::sample, 0)),
                  members_.least_violation());
    }
  }

  [[nodiscard]] u64 epoch_cost() const override {
    return static_cast<u64>(size_) * (setting_.costly ? 1 : setting_.options.migration.interval);
  }

  [[nodiscard]] std::vector<Candidate> emigrants(int most) const override {
    return members_.candidates(members_.leaders(most, lost));
  }
  void welcome(const Candidate& migrant) override { members_.admit({&migrant, 1}); }

  [[nodiscard]] std::vector<Candidate> front() const override {
    return members_.candidates(members_.least_violation() == 0 ? members_.leaders(size_, 0)
                                                               : members_.leaders(1, lost));
  }
  [[nodiscard]] bool settled() const override { return watch_.settled(); }

  void archive(Archive& archive) override {
    archive("members", members_);
    archive("differential children", mating_.differential);
    archive("differential survival", shares_.differential);
    archive("binary survival", shares_.binary);
    archive("watch", watch_);
    if (repair_) {
      archive("repair", *repair_);
    }
  }

 private:
  [[nodiscard]] bool is(Algorithm algorithm) const {
    return setting_.options.algorithm == algorithm;
  }

  const Setting& setting_;
  int island_;
  int size_;
  std::vector<double> free_;
  kernel::Mating mating_;
  kernel::Shares shares_;

  Members members_;
  Watch watch_;
  std::optional<Repair> repair_;
};

}  // namespace

std::unique_ptr<Strategy> make_pareto(const Setting& setting, int island, Cull cull) {
  return std::make_unique<Pareto>(setting, island, std::move(cull));
}

}  // namespace skerry::detail
