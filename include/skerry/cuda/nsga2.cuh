// NSGA-II whole on the GPU: one cooperative launch breeds, evaluates and selects many generations.
#pragma once

#include "model.cuh"
#include "nsga2_launch.hpp"
#include "ranking.cuh"

namespace skerry::cuda {

/// `Pairs` is as for `Ranking`.
template <class Value, int Pairs>
class Nsga2 {
  using Lane = kernel::Scalar<Value>;
  using Ranks = Ranking<Value, Pairs>;

 public:
  __device__ explicit Nsga2(const Nsga2Launch& launch)
      : job_(launch),
        size_(launch.population),
        parents_(launch.parents),
        children_(static_cast<Value*>(launch.children)),
        values_(launch.coding.count > 0 ? static_cast<Value*>(launch.values) : children_),
        ranks_(launch.standings, parents_.points, parents_.violations) {}

  template <class Model>
  __device__ __forceinline__ void run(const Model& model) const {
    Everyone::assemble(job_.arrivals);
    kernel::Shares shares = *job_.shares;
    kernel::Mating mating = job_.mating;
    for (kernel::u64 generation = job_.first; generation < job_.end; ++generation) {
      if (job_.adapts) {
        mating.differential = shares.differential_of(size_);
      }
      if (job_.breeds) {
        breed(mating, generation);
        ranks_.clear();
        if (!job_.selects) {
          return;
        }
        Everyone::sync();
      }
      evaluate(model, generation);
      Everyone::sync();
      order();
      select(mating);
      if (generation > 0) {
        shares.learn(size_, mating.differential, job_.kept[0], job_.kept[1]);
      }
      Everyone::sync();
    }
    if (Everyone::thread() == 0) {
      *job_.shares = shares;
    }
  }

 private:
  struct Individuals {
    Value* genes;
    Pair<Value>* points;
    Value* violations;

    __device__ explicit Individuals(const Generation& memory)
        : genes(static_cast<Value*>(memory.genes)),
          points(static_cast<Pair<Value>*>(memory.points)),
          violations(static_cast<Value*>(memory.violations)) {}
  };

  __device__ __forceinline__ void breed(const kernel::Mating& mating,
                                        kernel::u64 generation) const {
    const kernel::Moment moment{job_.key, 0, generation, kernel::Purpose::breed};
    const bool afresh = generation == 0 || parents_.violations[0] == kernel::infinity<Value>();
    Everyone::each(size_, [&](int i) {
      const kernel::Column<Value> child{children_ + i, size_};
      if (generation == 0 && i < job_.start_count) {
        for (int k = 0; k < job_.width; ++k) {
          child[k] = static_cast<Value>(job_.starts[i * job_.width + k]);
        }
      } else if (afresh) {
        kernel::scatter<Lane>(job_.genome, moment, i, child);
      } else {
        kernel::mate<Lane, Value>(job_.genome, mating, {parents_.genes, size_, size_}, moment, i,
                                  child);
      }
      decode<Value>(job_.coding, {children_ + i, size_}, {values_ + i, size_});
    });
  }

  template <class Model>
  __device__ __forceinline__ void evaluate(const Model& model, kernel::u64 generation) const {
    const auto record = [&](int i, const Value* outputs, Value violation) {
      const auto objective = [&](int m) {
        const Value number = m < job_.rules.goals.objectives ? outputs[m] : 0;
        return violation == 0 ? number : __builtin_bit_cast(float, 0x7fc00000U);
      };
      for (int p = 0; p < ranks_.pairs(); ++p) {
        parents_.points[i * ranks_.pairs() + p] = {objective(2 * p), objective(2 * p + 1)};
      }
      parents_.violations[i] = violation;
    };
    const Crew crew{job_.crew};
    crew.each(size_, [&](int i, bool real) {
      Value outputs[Model::outputs];  // NOLINT(modernize-avoid-c-arrays)
      const auto violation =
          assess<Value>(model, crew, job_.rules, job_.constants, {values_ + i, size_}, outputs);
      if (real) {
        record(size_ + i, outputs, violation);
      }
      // The first children have no parents to compete with.
      if (real && generation == 0) {
        record(i, outputs, kernel::infinity<Value>());
      }
    });
    Everyone::each(2, [&](int kind) { job_.kept[kind] = 0; });
  }

  /// A lambda's number of objectives is not known when it is compiled, but is seldom above four.
  __device__ __forceinline__ void order() const {
    if (Pairs == 0 && ranks_.pairs() == 1) {
      Ranking<Value, 1>(job_.standings, parents_.points, parents_.violations).order(size_);
    } else if (Pairs == 0 && ranks_.pairs() == 2) {
      Ranking<Value, 2>(job_.standings, parents_.points, parents_.violations).order(size_);
    } else {
      ranks_.order(size_);
    }
  }

  /// Moves the survivors to their places, by way of other memory.
  __device__ __forceinline__ void select(const kernel::Mating& mating) const {
    const Individuals survivors(job_.survivors);
    const auto copy = [&](const Individuals& from, int i, const Individuals& to, int place) {
      for (int p = 0; p < ranks_.pairs(); ++p) {
        to.points[place * ranks_.pairs() + p] = from.points[i * ranks_.pairs() + p];
      }
      to.violations[place] = from.violations[i];
    };
    Everyone::each(2 * size_ * job_.width, [&](int item) {
      const int i = item % (2 * size_);
      const int row = item / (2 * size_) * size_;
      const auto place = static_cast<int>(job_.standings.place[i]);
      if (place >= size_) {
        return;
      }
      survivors.genes[row + place] =
          i < size_ ? parents_.genes[row + i] : children_[row + i - size_];
      if (row == 0) {
        copy(parents_, i, survivors, place);
        if (job_.adapts && i >= size_) {
          atomicAdd(job_.kept + (i - size_ < mating.differential ? 0 : 1), 1);
        }
      }
    });
    Everyone::sync();
    Everyone::each(size_ * job_.width,
                   [&](int item) { parents_.genes[item] = survivors.genes[item]; });
    Everyone::each(size_, [&](int i) { copy(survivors, i, parents_, i); });
  }

  const Nsga2Launch& job_;
  int size_;
  Individuals parents_;
  Value* children_;
  Value* values_;
  Ranks ranks_;
};

}  // namespace skerry::cuda
