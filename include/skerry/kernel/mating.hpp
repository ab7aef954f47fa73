// Children for a front. Simulated binary crossover and polynomial mutation (Deb and Agrawal, 1995)
// work gene by gene, which suits variables that act apart. A differential step follows variables
// that act together. Both add a multiple of a difference to the mother, so one loop makes either.
#pragma once

#include "orders.hpp"

namespace skerry::kernel {

/// The box of genes.
struct Genome {
  const Locus* loci = nullptr;
  int locus_count = 0;
  const double* lowers = nullptr;
  const double* uppers = nullptr;
  const double* free = nullptr;  ///< The genes that can change. It has at least one entry.
  int free_count = 0;
};

/// Chances are thresholds for 16 random bits.
struct Mating {
  u32 crossover = 0;
  u32 first_mutation = 0;
  u32 second_mutation = 0;
  int differential = 0;  ///< This many children, the first, take a differential step.
  Bounds weight{};       ///< Of that step.
  u32 rate = 0;          ///< The chance that a gene takes part in it.
};

/// The parents, a row for each gene.
template <class Value>
struct Stock {
  const Value* genes = nullptr;
  int stride = 0;
  int count = 0;
  const Value* merit = nullptr;  ///< More is better. With none, the best come first.
};

/// Gives each kind of child a share of the brood in proportion to the share of it that survives.
struct Shares {
  double differential = 0.1;
  double binary = 0.1;

  [[nodiscard]] SKERRY_INLINE int differential_of(int count) const {
    const double share = clamp(differential / (differential + binary), 0.08, 0.5);
    return clamp(static_cast<int>(share * count), 1, count - 1);
  }
  SKERRY_INLINE void learn(int count, int stepped, int stepped_kept, int others_kept) {
    constexpr double pace = 0.1;
    differential += pace * ((stepped_kept + 1e-3) / greater(stepped, 1) - differential);
    binary += pace * ((others_kept + 1e-3) / greater(count - stepped, 1) - binary);
  }
};

/// The better of two. A child's mother is the first that its stream draws.
template <class L, class Value>
SKERRY_INLINE typename L::Word parent_of(const Stock<Value>& stock, Stream<L>& random) {
  const auto a = pick<L>(random.next(), stock.count).index;
  const auto b = pick<L>(random.next(), stock.count).index;
  if (stock.merit == nullptr) {
    return lesser(a, b);
  }
  return L::gather(stock.merit, a) < L::gather(stock.merit, b) ? b : a;
}

/// The power that a distribution index of 15 calls for. Square roots round alike on every device.
template <class L>
SKERRY_INLINE typename L::Real sixteenth_root(typename L::Real x) {
  return L::sqrt(L::sqrt(L::sqrt(L::sqrt(x))));
}

/// How far a crossed gene lies from the mother's towards the father's, from the lowest 15 bits.
template <class L>
SKERRY_INLINE typename L::Real binary_share(typename L::Word bits) {
  const auto root = sixteenth_root<L>(fraction<L>(L::trim(bits << 19) | L::word(1U << 18)));
  const auto spread = (bits & L::word(0x2000)) != L::word(0) ? root : L::real(1) / root;
  return (L::real(1) + ((bits & L::word(0x4000)) != L::word(0) ? spread : -spread)) * L::real(0.5);
}

/// Polynomial steps are too short to leave a wide basin and too long to refine, so some mutations
/// leap anywhere and some are scaled down.
template <class L>
struct Mutation {
  using Real = typename L::Real;
  typename L::Word gene;  ///< Past the last, if there is no mutation.
  typename L::Word lot;   ///< Of 16. The lowest leap.
  Real step;              ///< As shares of the gene's range.
  Real place;

  SKERRY_INLINE Mutation(const Genome& genome, u32 odds, Stream<L>& random) {
    const auto drawn = pick<L>(random.next(), genome.free_count);
    const auto bits = random.next();
    gene = L::to_word(L::gather(genome.free, drawn.index));
    gene = (bits & L::word(0xffff)) < L::word(odds) ? gene : L::word(~0U);
    lot = (bits >> 16) & L::word(15);
    place = fraction<L>(drawn.rest);
    const auto scale = lot < L::word(10) ? L::word(0) : ((bits >> 20) & L::word(7)) + L::word(2);
    step = (L::real(1) - sixteenth_root<L>(place)) * at_scale<L>(bits & L::word(1U << 31), scale);
  }

  /// A whole number moves by at least 1, and turns back at a bound. Choices leap more often, as
  /// their order may mean nothing.
  [[nodiscard]] SKERRY_INLINE Real moved(VariableKind kind, Real x, Real lower, Real upper) const {
    Real move = step * (upper - lower);
    if (kind > VariableKind::logarithmic) {
      move = step < L::real(0) ? lesser(move, L::real(-1)) : greater(move, L::real(1));
      move = clamp(x + move, lower, upper) == x + move ? move : -move;
    }
    const auto leaps = lot < L::word(kind == VariableKind::choice ? 8 : 1);
    return leaps ? lower + place * (upper - lower) : x + move;
  }
};

/// Copies a parent's permutation, with a run rearranged if it `moves`.
template <class L, class Value, class Mask>
SKERRY_INLINE void rearrange(const Locus& locus, const Stock<Value>& stock, typename L::Word parent,
                             Mask moves, Stream<L>& random, Column<Value> child) {
  using Word = typename L::Word;
  const Word one = L::word(1);
  const auto a = pick<L>(random.next(), locus.count);
  const Word other = pick<L>(random.next(), greater(locus.count - 1, 1)).index;
  const Word b = lesser(other >= a.index ? other + one : other, L::word(locus.count - 1));
  const Word first = L::word(locus.first) + lesser(a.index, b);
  const Word last = moves ? L::word(locus.first) + greater(a.index, b) : first;
  for (int k = locus.first; k < locus.first + locus.count; ++k) {
    const Word from = origin_of<L>(k, first, last, a.rest >> 30);
    L::store(&child[k], L::gather(stock.genes, L::multiply(from, stock.stride).low + parent));
  }
}

/// Breeds the children from `i` upwards, one for each lane.
template <class L, class Value>
SKERRY_INLINE void mate(const Genome& genome, const Mating& mating, const Stock<Value>& stock,
                        const Moment& moment, int i, Column<Value> child) {
  using Word = typename L::Word;
  using Real = typename L::Real;
  Stream<L> random(moment, L::iota(i));
  const Word mother = parent_of(stock, random);
  const Word father = parent_of(stock, random);
  const auto third = pick<L>(random.next(), stock.count);
  const Word fate = random.next();
  const auto steps = L::iota(i) < L::word(mating.differential);
  const auto crosses = (fate & L::word(0xffff)) < L::word(mating.crossover);
  const Word half = crosses ? L::word(0x8000) : L::word(0);
  const Word rate = steps ? L::word(mating.rate) : half;
  // Differences span the whole front, so most steps have to be a part of one.
  const auto [lightest, heaviest] = mating.weight;
  const Real weight = (L::real(lightest) + fraction<L>(third.rest) * L::real(heaviest - lightest)) *
                      at_scale<L>(L::word(0), (fate >> 16) & L::word(3));
  const Mutation<L> first(genome, mating.first_mutation, random);
  const Mutation<L> second(genome, mating.second_mutation, random);

  Word dice{};
  int thrown = 0;
  for (int v = 0; v < genome.locus_count; ++v) {
    const Locus locus = genome.loci[v];
    if (locus.kind == VariableKind::permutation) {
      const Word begin = L::word(locus.first);
      const auto moves = lesser(first.gene - begin, second.gene - begin) < L::word(locus.count);
      const auto inherits = both(crosses, (random.next() & L::word(3)) == L::word(0));
      rearrange<L>(locus, stock, inherits ? father : mother, moves, random, child);
      continue;
    }
    for (int k = locus.first; k < locus.first + locus.count; ++k) {
      dice = thrown++ % 2 == 0 ? random.next() : dice >> 16;
      const Value* row = stock.genes + static_cast<long long>(k) * stock.stride;
      const Real own = L::gather(row, mother);
      Real minus = own;
      Real factor = weight;
      if (i < mating.differential) {
        minus = steps ? L::gather(row, third.index) : own;
      }
      if (i + L::width > mating.differential) {
        factor = steps ? weight : binary_share<L>(dice);
      }
      const Real lower = L::real(genome.lowers[k]);
      const Real upper = L::real(genome.uppers[k]);
      Real x = own + factor * (L::gather(row, father) - minus);
      x = (dice & L::word(0xffff)) < rate ? x : own;
      if (L::any(lesser(first.gene ^ L::word(k), second.gene ^ L::word(k)) == L::word(0))) {
        x = first.gene == L::word(k) ? first.moved(locus.kind, own, lower, upper) : x;
        x = second.gene == L::word(k) ? second.moved(locus.kind, own, lower, upper) : x;
      }
      L::store(&child[k], clamp(x, lower, upper));
    }
  }
}

/// Children drawn evenly from the box.
template <class L, class Value>
SKERRY_INLINE void scatter(const Genome& genome, const Moment& moment, int i, Column<Value> child) {
  Stream<L> random(moment, L::iota(i));
  const Locus last = genome.loci[genome.locus_count - 1];
  for (int k = 0; k < last.first + last.count; ++k) {
    const auto lower = L::real(genome.lowers[k]);
    const auto upper = L::real(genome.uppers[k]);
    L::store(&child[k], lesser(lower + fraction<L>(random.next()) * (upper - lower), upper));
  }
}

}  // namespace skerry::kernel
