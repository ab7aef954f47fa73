#include "fronts/pareto.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "algorithms/front.hpp"
#include "cpu/isa.hpp"
#include "cpu/mating.hpp"
#include "fronts/breeding.hpp"
#include "fronts/gaussian.hpp"
#include "fronts/repair.hpp"
#include "fronts/watch.hpp"

namespace skerry::detail {
namespace {

using One = kernel::Scalar<double>;

class Pareto final : public Strategy {
 public:
  Pareto(const Setting& setting, int island, Cull cull)
      : setting_(setting),
        island_(island),
        size_(front_size(setting)),
        cull_(std::move(cull)),
        free_(free_genes(setting.space)),
        mating_(mating_for(setting, size_)),
        genes_(setting.space.size(), size_),
        outputs_(setting.rules.goals.outputs(), size_),
        watch_(setting) {
    if (Repair::suits(setting, size_)) {
      repair_.emplace(setting, size_);
    }
    admit(setting.starts);
  }

  void ask(Brood& brood, u64 generation) override {
    const Space& space = setting_.space;
    brood.resize(size_);
    if (is(Algorithm::automatic)) {
      mating_.differential = shares_.differential_of(size_);
    }
    const bool afresh = generation == 0 || is(Algorithm::random) || least_violation() == -lost;
    const kernel::Stock<double> stock{genes_[0], genes_.stride(), afresh ? 0 : count(),
                                      merits_.data()};
    const auto moment = setting_.moment(island_, generation, kernel::Purpose::breed);
    const kernel::Genome genome{space.loci.data(),   static_cast<int>(space.loci.size()),
                                space.lowers.data(), space.uppers.data(),
                                free_.data(),        static_cast<int>(free_.size())};
    cpu::chosen_isa().run_mating(
        {genome, mating_, stock, moment, brood.genes[0], brood.genes.stride(), size_});

    Random random = setting_.random(island_, generation, kernel::Purpose::vary);
    for (int i = 0; i < size_ && (repair_ || is(Algorithm::cmaes)); ++i) {
      kernel::Stream<One> stream(moment, i);
      const int mother = afresh ? -1 : static_cast<int>(kernel::parent_of(stock, stream));
      if (is(Algorithm::cmaes) && !afresh) {
        take_gaussian_step(space, genes_, count(), mother, random, brood.genes, i);
      }
      if (repair_) {
        repair_->ask(brood, i, genes_, outputs_, mother);
      }
    }
  }

  void tell(Brood& brood, u64 generation) override {
    if (repair_) {
      repair_->tell(brood);
    }
    int stepped = 0;
    const auto moves =
        admit(brood.genes, brood.outputs, {brood.violation(), brood.violation() + brood.count});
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
      watch_.look(generation, points(leaders(Watch::sample, 0), 0), least_violation());
    }
  }

  [[nodiscard]] u64 epoch_cost() const override {
    return static_cast<u64>(size_) * (setting_.costly ? 1 : setting_.options.migration.interval);
  }

  [[nodiscard]] std::vector<Candidate> emigrants(int most) const override {
    return candidates(leaders(most, lost));
  }
  void welcome(const Candidate& migrant) override { admit({&migrant, 1}); }

  [[nodiscard]] std::vector<Candidate> front() const override {
    return candidates(least_violation() == 0 ? leaders(size_, 0) : leaders(1, lost));
  }
  [[nodiscard]] bool settled() const override { return watch_.settled(); }

  void archive(Archive& archive) override {
    archive("genes", genes_);
    archive("outputs", outputs_);
    archive("violations", violations_);
    archive("merits", merits_);
    archive("differential children", mating_.differential);
    archive("differential survival", shares_.differential);
    archive("binary survival", shares_.binary);
    archive("watch", watch_);
    if (repair_) {
      archive("repair", *repair_);
    }
    Archive::require(count() <= size_ && merits_.size() == violations_.size() &&
                     genes_.rows() == setting_.space.size() && genes_.stride() >= size_ &&
                     outputs_.rows() == setting_.rules.goals.outputs() &&
                     outputs_.stride() >= size_);
  }

 private:
  using Moves = std::vector<std::pair<int, int>>;

  [[nodiscard]] bool is(Algorithm algorithm) const {
    return setting_.options.algorithm == algorithm;
  }
  [[nodiscard]] int count() const { return static_cast<int>(violations_.size()); }
  [[nodiscard]] double least_violation() const {
    return violations_.empty() ? -lost : std::ranges::min(violations_);
  }

  /// The seats of up to `most` members with a merit of at least `least`, the best first.
  [[nodiscard]] std::vector<int> leaders(int most, double least) const {
    std::vector<int> seats(count());
    std::iota(seats.begin(), seats.end(), 0);
    std::erase_if(seats, [&](int i) { return merits_[i] < least || violations_[i] == -lost; });
    std::ranges::sort(seats, {}, [&](int i) { return std::pair{-merits_[i], i}; });
    seats.resize(std::min<std::size_t>(seats.size(), most));
    return seats;
  }

  /// The objectives of some seats, and then `spare` blank points.
  [[nodiscard]] Points points(std::span<const int> seats, std::size_t spare) const {
    const int objectives = setting_.rules.goals.objectives;
    Points result{objectives, std::vector<double>((seats.size() + spare) * objectives)};
    for (std::size_t i = 0; i < seats.size(); ++i) {
      for (int m = 0; m < objectives; ++m) {
        result.numbers[i * objectives + m] = outputs_[m][seats[i]];
      }
    }
    return result;
  }

  [[nodiscard]] std::vector<Candidate> candidates(std::span<const int> seats) const {
    std::vector<Candidate> result;
    for (const int i : seats) {
      const auto genes = genes_.column(i);
      result.push_back(
          {genes, setting_.space.decode(genes), outputs_.column(i), violations_[i],
           kernel::fitness_of<One>(setting_.rules.goals, outputs_[0][i], violations_[i], 0)});
    }
    return result;
  }

  void admit(std::span<const Candidate> guests) {
    const auto size = static_cast<int>(guests.size());
    Rows genes(genes_.rows(), size);
    Rows outputs(outputs_.rows(), size);
    std::vector<double> violations;
    for (int i = 0; i < size; ++i) {
      genes.set_column(i, guests[i].genes);
      outputs.set_column(i, guests[i].outputs);
      violations.push_back(guests[i].violation);
    }
    admit(genes, outputs, violations);
  }

  /// Newcomers that survive take the seats of members that do not. Returns who went where.
  Moves admit(const Rows& genes, const Rows& outputs, std::span<const double> violations) {
    const int members = count();
    std::vector<int> seats(members);
    std::iota(seats.begin(), seats.end(), 0);
    Points all = points(seats, violations.size());
    for (std::size_t i = 0; i < violations.size(); ++i) {
      for (int m = 0; m < all.objectives; ++m) {
        all.numbers[(members + i) * all.objectives + m] = outputs[m][i];
      }
    }
    violations_.insert(violations_.end(), violations.begin(), violations.end());
    merits_ = merits(all, violations_, size_, cull_);

    Moves moves;
    moves.reserve(violations.size());
    for (int i = members, seat = 0; i < all.size(); ++i) {
      if (merits_[i] > lost) {
        while (seat < members && merits_[seat] > lost) {
          ++seat;
        }
        merits_[seat] = merits_[i];
        violations_[seat] = violations_[i];
        moves.emplace_back(i - members, seat++);
      }
    }
    merits_.resize(std::min(all.size(), size_));
    violations_.resize(merits_.size());
    for (const auto& [from, to] : {std::pair{&genes, &genes_}, std::pair{&outputs, &outputs_}}) {
      for (int k = 0; k < to->rows(); ++k) {
        for (const auto& [newcomer, seat] : moves) {
          (*to)[k][seat] = (*from)[k][newcomer];
        }
      }
    }
    return moves;
  }

  const Setting& setting_;
  int island_;
  int size_;
  Cull cull_;
  std::vector<double> free_;
  kernel::Mating mating_;
  kernel::Shares shares_;

  Rows genes_;
  Rows outputs_;
  std::vector<double> violations_;
  std::vector<double> merits_;
  Watch watch_;
  std::optional<Repair> repair_;
};

}  // namespace

std::unique_ptr<Strategy> make_pareto(const Setting& setting, int island, Cull cull) {
  return std::make_unique<Pareto>(setting, island, std::move(cull));
}

}  // namespace skerry::detail
