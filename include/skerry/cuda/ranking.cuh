// Non-dominated sorting by a whole grid, which holds every entrant against every other. Threads
// combine their findings only by whole-number sums and minima, so their timing changes no bit.
//
// A front cannot be thinned one point at a time here. Instead a point's room is its distance to the
// nearest that is senior to it, so of two close neighbours only one is crowded out.
#pragma once

#include "standings.hpp"
#include "sweep.cuh"

namespace skerry::cuda {

/// `Pairs` is `Standings::pairs`, or 0 for any number. Infeasible entrants' points are NaN.
template <class Value, int Pairs>
class Ranking {
  using u32 = kernel::u32;
  using u64 = kernel::u64;
  static constexpr u32 unranked = ~0U;
  static constexpr u32 endless = 0x7f800000U;

 public:
  __device__ Ranking(const Standings& standings, const Pair<Value>* points, const Value* violations)
      : s_(standings), points_(points), violations_(violations) {}

  [[nodiscard]] __device__ __forceinline__ int pairs() const {
    return Pairs > 0 ? Pairs : s_.pairs;
  }

  /// A barrier must come between this and `order`.
  __device__ __forceinline__ void clear() const {
    Everyone::each(s_.count, [&](int i) {
      s_.dominators[i] = s_.twin[i] = s_.place[i] = 0;
      s_.rank[i] = unranked;
      s_.room[i] = endless;
      s_.sizes[i] = 0;
    });
    Everyone::each(2 * pairs(), [&](int m) {
      s_.lows[m] = ~u64{0};
      s_.highs[m] = 0;
      s_.champions[m] = ~0U;
    });
  }

  /// Gives every entrant its `place`, which is right for the first `keep`.
  __device__ __forceinline__ void order(int keep) const {
    count_dominators();
    Everyone::sync();
    Everyone::each(s_.count, [&](int i) {
      if (violations_[i] == 0 && s_.dominators[i] == 0) {
        enlist(i, 0, 0);
      }
    });
    int begin = 0;
    int end = 0;
    for (u32 rank = 0;; ++rank) {
      Everyone::sync();
      const u64 size = s_.sizes[rank];
      begin = end;
      end += static_cast<int>(static_cast<u32>(size));
      keep -= static_cast<int>(size >> 32);
      if (keep <= 0 || size == 0 || end == s_.count) {
        break;
      }
      peel(begin, end, rank + 1);
    }
    scale(begin, end);
    Everyone::sync();
    measure_room(begin, end);
    Everyone::sync();
    Everyone::each(s_.count, [&](int i) { s_.key[i] = key_of(i); });
    Everyone::sync();
    sweep(s_.count, s_.count, [&](int i, int first, int last) {
      const u64 own = s_.key[i];
      u32 ahead = 0;
#pragma unroll 8
      for (int j = first; j < last; ++j) {
        ahead += s_.key[j] < own ? 1 : 0;
      }
      atomicAdd(s_.place + i, ahead);
    });
    Everyone::sync();
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Pair<Value>* listed_points() const {
    return static_cast<Pair<Value>*>(s_.listed_points);
  }
  [[nodiscard]] __device__ __forceinline__ double objective(int i, int m) const {
    const Pair<Value> pair = points_[i * pairs() + m / 2];
    return m % 2 == 0 ? pair.a : pair.b;
  }

  /// How many of `others` dominate entrant `i`. It calls `on_equal(j)` for any that equal it.
  template <class F>
  __device__ __forceinline__ u32 dominating(int i, const Pair<Value>* others, int first, int last,
                                            F on_equal) const {
    u32 count = 0;
#pragma unroll 8
    for (int j = first; j < last; ++j) {
      bool covers = true;
      bool equal = true;
      for (int p = 0; p < pairs(); ++p) {
        const Pair<Value> own = points_[i * pairs() + p];
        const Pair<Value> other = others[j * pairs() + p];
        covers &= kernel::both(other.a <= own.a, other.b <= own.b);
        equal &= kernel::both(other.a == own.a, other.b == own.b);
      }
      count += kernel::both(covers, !equal) ? 1 : 0;
      if (equal) {
        on_equal(j);
      }
    }
    return count;
  }

  __device__ __forceinline__ void count_dominators() const {
    sweep(s_.count, s_.count, [&](int i, int first, int last) {
      int latest = 0;
      atomicAdd(s_.dominators + i, dominating(i, points_, first, last, [&](int j) { latest = j; }));
      if (latest > i) {
        atomicOr(s_.twin + i, 1U);
      }
    });
  }

  /// The list of the front `rank` starts at `begin`.
  __device__ __forceinline__ void enlist(int i, u32 rank, int begin) const {
    const u64 counted = s_.twin[i] != 0 ? 1 : (u64{1} << 32) + 1;
    const auto at = begin + static_cast<u32>(atomicAdd(s_.sizes + rank, counted));
    s_.rank[i] = rank;
    s_.listed[at] = i;
    for (int p = 0; p < pairs(); ++p) {
      listed_points()[at * pairs() + p] = points_[i * pairs() + p];
    }
    for (int m = 0; m < s_.objectives; ++m) {
      const u64 bits = ordered(objective(i, m));
      if (bits < __ldcg(s_.lows + m)) {
        atomicMin(s_.lows + m, bits);
      }
      if (bits > __ldcg(s_.highs + m)) {
        atomicMax(s_.highs + m, bits);
      }
    }
  }

  /// Takes one front away. The thread that removes an entrant's last dominator lists it in the
  /// next.
  __device__ __forceinline__ void peel(int begin, int end, u32 next) const {
    sweep(s_.count, end - begin, [&](int i, int first, int last) {
      if (__ldcg(s_.dominators + i) == 0) {
        return;
      }
      const u32 gone = dominating(i, listed_points(), begin + first, begin + last, [](int) {});
      if (gone > 0 && atomicSub(s_.dominators + i, gone) == gone) {
        enlist(i, next, end);
      }
    });
  }

  /// Earlier fronts are senior to the last, whose list starts at `begin`, and parents to children.
  __device__ __forceinline__ void scale(int begin, int end) const {
    Everyone::each(end, [&](int at) {
      const u32 i = s_.listed[at];
      const u32 seniority = at < begin ? 0 : i + 1;
      s_.seniority[at] = s_.twin[i] != 0 ? ~0U : seniority;
      const auto scaled = [&](int m) {
        const double low = number(s_.lows[m]);
        const double range = number(s_.highs[m]) / 2 - low / 2;
        if (objective(i, m) == low && s_.twin[i] == 0) {
          atomicMin(s_.champions + m, i);
        }
        return range > 0 ? static_cast<float>((objective(i, m) / 2 - low / 2) / range) : 0.0F;
      };
      for (int p = 0; p < pairs(); ++p) {
        s_.scaled[at * pairs() + p] = {scaled(2 * p), scaled(2 * p + 1)};
      }
    });
  }

  /// With over two objectives, only those count in which the other point is worse, as on the CPU.
  __device__ __forceinline__ void measure_room(int begin, int end) const {
    sweep(end - begin, end, [&](int target, int first, int last) {
      const int at = begin + target;
      const u32 seniority = s_.seniority[at];
      const auto gap = [&](float other, float own) {
        return pairs() == 1 ? other - own : fmaxf(other - own, 0);
      };
      auto least = kernel::infinity<float>();
#pragma unroll 8
      for (int j = first; j < last; ++j) {
        float sum = 0;
        for (int p = 0; p < pairs(); ++p) {
          const Pair<float> own = s_.scaled[at * pairs() + p];
          const Pair<float> other = s_.scaled[j * pairs() + p];
          sum = fmaf(gap(other.a, own.a), gap(other.a, own.a), sum);
          sum = fmaf(gap(other.b, own.b), gap(other.b, own.b), sum);
        }
        least = s_.seniority[j] < seniority ? fminf(least, sum) : least;
      }
      atomicMin(s_.room + s_.listed[at], __builtin_bit_cast(u32, least));
    });
  }

  /// Feasible entrants by front and room, then the infeasible by violation, then twins, and last
  /// the lost. Of equals the newest wins.
  [[nodiscard]] __device__ __forceinline__ u64 key_of(int i) const {
    constexpr int bits = Standings::index_bits;
    constexpr u64 mask = (u64{1} << bits) - 1;
    u32 room = s_.room[i];
    for (int m = 0; m < s_.objectives; ++m) {
      room = s_.champions[m] == static_cast<u32>(i) ? endless + (1 << 10) : room;
    }
    const double violation = s_.twin[i] != 0 ? 0x1p1023 : violations_[i];
    const u64 standing = violation > 0 ? ordered(violation) >> bits
                                       : (s_.rank[i] & mask) << bits | (mask - (room >> 10));
    return standing << bits | (mask - i);
  }

  const Standings& s_;
  const Pair<Value>* points_;
  const Value* violations_;
};

}  // namespace skerry::cuda
