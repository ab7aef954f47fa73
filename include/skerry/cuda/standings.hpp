// The memory in which the GPU puts parents and children in order.
#pragma once

#include "../kernel/base.hpp"

namespace skerry::cuda {

/// Objectives go two at a time, for wide loads. An odd one is paired with 0.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T a;
  T b;
};

/// Each array has an entry, or `pairs` of them, for each of `count` entrants unless it says not.
struct Standings {
  static constexpr int index_bits = 21;

  int count = 0;
  int objectives = 0;
  int pairs = 0;
  kernel::u32* dominators = nullptr;  ///< That are in no front yet.
  kernel::u32* rank = nullptr;
  kernel::u32* twin = nullptr;  ///< Whether a later entrant has the same objectives.
  kernel::u32* room = nullptr;  ///< The bits of a float, which have its order.
  kernel::u64* key = nullptr;   ///< Less is better, and no two are equal.
  kernel::u32* place = nullptr;
  /// Of each front: its members in the low half, and those that are no twins in the high.
  kernel::u64* sizes = nullptr;

  // The members of the fronts, front after front, in the order in which threads found them.
  kernel::u32* listed = nullptr;
  void* listed_points = nullptr;
  Pair<float>* scaled = nullptr;
  kernel::u32* seniority = nullptr;

  // For each objective, padded to `pairs`.
  kernel::u64* lows = nullptr;
  kernel::u64* highs = nullptr;
  kernel::u32* champions = nullptr;
};

}  // namespace skerry::cuda
