// A problem's model on the GPU: one batch at a time, or inside the islands' own kernel.
#pragma once

#include "../kernel/reals.hpp"
#include "crew.cuh"
#include "islands.cuh"

namespace skerry::cuda {

/// One candidate's genes to its values.
template <class Value>
__device__ __forceinline__ void decode(const kernel::Coding& coding,
                                       kernel::Column<const Value> genes,
                                       kernel::Column<Value> values) {
  for (int locus = 0; locus < coding.count; ++locus) {
    kernel::decode<kernel::Scalar<Value>, Value>(coding.loci[locus], coding.choices, genes, values,
                                                 [](Value x) { return ::exp(x); });
  }
}

/// Fills in a candidate's `outputs`, and returns its violation.
template <class Value, class Model, class Crew>
__device__ __forceinline__ Value assess(const Model& model, const Crew& crew,
                                        const kernel::Rules& rules, const double* constants,
                                        kernel::Column<const Value> values, Value* outputs) {
  model(crew, constants, values, outputs);
  return kernel::violation_of<kernel::Scalar<Value>>(rules, [&](int j) { return outputs[j]; });
}

template <class Value, class Model>
__device__ __forceinline__ void evaluate_batch(const Batch& batch, const Model& model) {
  const Crew crew{batch.crew};
  crew.each(batch.count, [&](int i, bool real) {
    Value outputs[Model::outputs];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    model(crew, batch.constants, {static_cast<const Value*>(batch.values) + i, batch.stride},
          outputs);
    const kernel::Column<Value> column{static_cast<Value*>(batch.outputs) + i, batch.stride};
    for (int j = 0; real && j < Model::outputs; ++j) {
      column[j] = outputs[j];
    }
  });
}

/// The objective of `kernel::Reals`. With a coding, the brood's values follow its genes.
template <class Model>
struct ModelScorer {
  const Model& model;
  const kernel::Terrain& terrain;
  int crew;

  __device__ void prepare(int /*kingdom*/, const double* /*profile*/, double* /*context*/) const {}

  template <class Colony>
  __device__ __forceinline__ void score(Colony& colony, const kernel::Scene& /*scene*/,
                                        const kernel::Moment& moment) const {
    using Team = typename Colony::Team;
    using Value = typename Colony::Value;
    const kernel::Plan& plan = colony.plan;
    kernel::Rules rules = terrain.rules;
    if constexpr (Model::outputs == 1) {
      rules.goals = {};
    }
    // An epoch opens by rescoring the last generation of the one before it.
    const kernel::u64 generation =
        moment.generation + (moment.purpose == kernel::Purpose::rescore ? 1 : 0);
    const double slack =
        rules.goals.equalities > 0 ? rules.slack_after(plan.epoch_of(generation)) : 0;

    const int stride = decltype(colony.brood)::in_memory ? colony.stride : 1;
    const int values = terrain.coding.count > 0 ? colony.width : 0;
    if constexpr (Team::splits_genomes) {
      Team::sync();
    }
    if (values > 0) {
      Team::each(plan.population, [&](int i) {
        decode<Value>(terrain.coding, {colony.brood.gene(0, i), stride},
                      {colony.brood.gene(values, i), stride});
      });
      Team::sync();
    }
    const auto score = [&](const auto& workers, int i, bool real) {
      Value outputs[Model::outputs];  // NOLINT(modernize-avoid-c-arrays)
      const auto violation = assess<Value>(model, workers, rules, terrain.constants,
                                           {colony.brood.gene(values, i), stride}, outputs);
      if (real) {
        *colony.brood.fitness(i) =
            kernel::fitness_of<kernel::Scalar<Value>>(rules.goals, outputs[0], violation, slack);
      }
    };
    if constexpr (Team::splits_genomes) {
      const Crew workers{crew};
      workers.each(plan.population, [&](int i, bool real) { score(workers, i, real); });
    } else {
      Team::each(plan.population, [&](int i) { score(Solo{}, i, true); });
    }
  }
};

template <class Value, Lodging lodging, int Widest = 1, class Model>
__device__ __forceinline__ void optimize_on_islands(const kernel::Plan& plan,
                                                    const kernel::World& world,
                                                    const Launch& launch,
                                                    const kernel::Terrain& terrain,
                                                    const Model& model, Share share = {}) {
  const ModelScorer<Model> scorer{model, terrain, launch.crew};
  const kernel::Reals<ModelScorer<Model>> species{terrain, scorer, 0};
  if constexpr (lodging == Lodging::grid) {
    run_on_grid<Value>(plan, world, launch, species, share);
  } else {
    run_islands<Value, Value, lodging, Widest>(plan, world, launch, species, share);
  }
}

}  // namespace skerry::cuda
