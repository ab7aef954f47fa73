// What the host passes to the kernels that run between two calls of a function of GPU arrays.
#pragma once

#include "../kernel/base.hpp"

namespace skerry::cuda {

enum class Element : unsigned char { f64, f32, f16, bf16, i64, i32, i16, i8, u8 };

/// A row for each number and a column for each candidate. Strides are in elements.
struct ArrayView {
  const void* data = nullptr;
  Element element = Element::f64;
  long long row_stride = 0;
  long long column_stride = 1;
};

struct Term {
  int row = 0;
  double weight = 1;
};

/// One of a problem's outputs: `offset` plus the terms from `first` to `last`.
struct Reading {
  int output = 0;
  int first = 0;
  int last = 0;
  double offset = 0;
};

struct ReadLaunch {
  ArrayView from;
  const Reading* readings = nullptr;
  const Term* terms = nullptr;
  int reading_count = 0;
  int candidates = 0;
  void* outputs = nullptr;  ///< A row of `candidates` for each.
};

/// The genes that one thread breeds or copies. Crossover draws its random numbers for so many.
inline constexpr int slab_genes = 16;
inline constexpr int array_threads = 256;

enum class IslandTask : unsigned char { spawn, breed, receive, send };

/// An individual's outputs follow its genes as further rows, so they migrate with it, and the plan
/// counts them as genes.
struct ArrayLaunch {
  int width = 0;  ///< The true genes.
  IslandTask task = IslandTask::spawn;
  kernel::u64 epoch = 0;
  kernel::u64 generation = 0;
  double slack = 0;
  bool replaces = false;  ///< Whether candidates take their places whatever their fitness.

  // The parts of a step of differential evolution. The first finishes the generation before.
  bool adopts = false;
  bool breeds = false;

  void* brood = nullptr;  ///< Laid out as the populations are.
  void* shown = nullptr;  ///< One or the other.
  void* lent = nullptr;   ///< [gene][island][individual], with no padding.
  bool* won = nullptr;    ///< [island][individual]
  void* workspaces = nullptr;
  kernel::u32* arrivals = nullptr;
  ReadLaunch read;  ///< Where the outputs are, and any that have yet to be read.
};

}  // namespace skerry::cuda
