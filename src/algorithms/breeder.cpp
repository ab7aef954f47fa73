// The kernel's genetic algorithm and differential evolution, a generation at a time. They breed the
// same children here as in a fused kernel.
#include "algorithms/algorithms.hpp"
#include "algorithms/population.hpp"
#include "cpu/isa.hpp"

namespace skerry::detail {
namespace {

class Breeder final : public Strategy {
 public:
  Breeder(const Setting& setting, int island)
      : setting_(setting),
        island_(island),
        plan_(Search(engine_options(setting), {0, setting.space.size()}, false).plan),
        terrain_(terrain_of(setting.space)),
        workspace_(kernel::Workspace(plan_.stride(), sizeof(double), 0, 0).bytes, std::byte{}),
        population_(setting) {
    terrain_.start = setting.starts.empty() ? nullptr : setting.starts.front().genes.data();
  }

  void ask(Brood& brood, u64 generation) override {
    brood.resize(plan_.population);
    brood.slack = setting_.rules.slack_after(plan_.epoch_of(generation));
    population_.set_slack(brood.slack);
    (generation == 0 ? routines_.spawn : routines_.breed)(step(brood, generation));
  }

  void tell(Brood& brood, u64 generation) override {
    population_.resize(plan_.population, plan_.population);
    routines_.tell(step(brood, generation),
                   generation == 0 || plan_.algorithm == Algorithm::genetic);
    // Without constraints, fitness says it all.
    for (int i = 0; setting_.rules.goals.constrained() && i < brood.count; ++i) {
      if (population_.fitness()[i] == brood.fitness()[i]) {
        population_.note_outputs(brood, i);
      }
    }
  }

  [[nodiscard]] u64 epoch_cost() const override {
    const u64 generations = plan_.migration.interval + (population_.count == 0 ? 1 : 0);
    return generations * plan_.population;
  }

  [[nodiscard]] std::vector<Candidate> emigrants(int count) const override {
    return population_.fittest(count);
  }
  void welcome(const Candidate& migrant) override { population_.welcome(migrant); }
  void archive(Archive& archive) override { archive("population", population_); }

 private:
  [[nodiscard]] cpu::IslandStep step(const Brood& brood, u64 generation) const {
    return {plan_,
            terrain_,
            island_,
            generation,
            workspace_.data(),
            population_.genes[0],
            population_.fitness(),
            brood.genes[0],
            brood.fitness()};
  }

  const Setting& setting_;
  int island_;
  kernel::Plan plan_;
  kernel::Terrain terrain_;
  Array<std::byte> workspace_;
  Population population_;
  const cpu::BroodRoutines& routines_ = *cpu::chosen_isa().broods;
};

}  // namespace

Options engine_options(const Setting& setting) {
  const OptimizeOptions& given = setting.options;
  const int size = static_cast<int>(setting.space.free.size());
  const int usual = setting.costly
                        ? std::clamp(5 * size, 10, 40)
                        : kernel::round_up(std::clamp(10 * size, 64, 128), kernel::row_multiple);
  Options options{.seed = given.seed,
                  .islands = given.islands.value_or(1),
                  .population = given.population.value_or(usual),
                  .migration = given.migration,
                  .algorithm = given.algorithm,
                  .genetic = given.genetic,
                  .differential = given.differential};
  return options;
}

std::unique_ptr<Strategy> make_breeder(const Setting& setting, int island) {
  return std::make_unique<Breeder>(setting, island);
}

}  // namespace skerry::detail
