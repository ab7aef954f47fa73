// Newton's method for a small system between bounds: each unknown's push is zero, or else presses
// it against a bound. A step solves the linearised system exactly, by principal pivoting (Josephy
// 1979), so the method needs no scales and ends a linear system in one step.
//
// The caller evaluates and the method advances, in turns. So a GPU's thread can run one system,
// and a CPU can evaluate many on its vector lanes.
#pragma once

#include "coding.hpp"

namespace skerry::kernel {

SKERRY_INLINE double magnitude(double x) { return Scalar<double>::abs(x); }

/// A bound: a number, or one of a system's inputs.
struct Edge {
  double value = 0;
  int input = -1;

  [[nodiscard]] SKERRY_INLINE double in(const double* inputs) const {
    return input < 0 ? value : inputs[input];
  }
};

/// A system's record has its inputs, its witnesses, and a 1 if it came to rest. Its model gives the
/// witnesses, each unknown's push, and the Jacobian of the pushes by rows.
struct System {
  int variables = 0;  ///< The first unknowns. Their bounds are finite, and they measure a step.
  int unknowns = 0;   ///< The first inputs.
  int inputs = 0;
  int witnesses = 0;

  [[nodiscard]] SKERRY_INLINE constexpr int record() const { return inputs + witnesses + 1; }
  [[nodiscard]] SKERRY_INLINE constexpr int outputs() const {
    return witnesses + unknowns * (1 + unknowns);
  }
  /// What `Newton` needs: doubles of its own, and doubles and ints for the length of a call.
  [[nodiscard]] SKERRY_INLINE constexpr int memory() const { return 3 * unknowns; }
  [[nodiscard]] SKERRY_INLINE constexpr int scratch() const { return unknowns * (unknowns + 1); }
  [[nodiscard]] SKERRY_INLINE constexpr int tallies() const { return 2 * unknowns; }
};

/// Solves `size` rows of `size + 1`, and leaves the solution in the last column. An unknown with no
/// pivot gets 0, and the result is then false.
SKERRY_INLINE bool solve_dense(double* rows, int size) {
  const int width = size + 1;
  const auto at = [&](int r, int c) SKERRY_LAMBDA -> double& { return rows[r * width + c]; };
  bool regular = true;
  for (int c = 0; c < size; ++c) {
    int best = c;
    for (int r = c + 1; r < size; ++r) {
      best = magnitude(at(r, c)) > magnitude(at(best, c)) ? r : best;
    }
    const double pivot = at(best, c);
    if (!(magnitude(pivot) > 0 && magnitude(pivot) < infinity<double>())) {
      regular = false;
      at(c, c) = 0;
      continue;
    }
    for (int j = c; j < width && best != c; ++j) {
      const double other = at(c, j);
      at(c, j) = at(best, j);
      at(best, j) = other;
    }
    at(c, c) = 1 / pivot;
    for (int r = c + 1; r < size; ++r) {
      const double factor = at(r, c) * at(c, c);
      for (int j = c + 1; j < width && factor != 0; ++j) {
        at(r, j) -= factor * at(c, j);
      }
    }
  }
  for (int r = size - 1; r >= 0; --r) {
    double rest = at(r, size);
    for (int j = r + 1; j < size; ++j) {
      rest -= at(r, j) * at(j, size);
    }
    at(r, size) = rest * at(r, r);
  }
  return regular;
}

class Newton {
 public:
  enum class Manner : unsigned char {
    strict,   ///< Every step must be well short of the last, so it stays near its start.
    patient,  ///< It damps its steps, and backs away from where the pushes are undefined.
  };

  /// `edges` has a lower and an upper one for each unknown. The first `held` stay as they are.
  SKERRY_INLINE Newton(const System& system, const Edge* edges, double* record, double* memory,
                       Manner manner = Manner::strict, int held = 0)
      : system_(system),
        x_(record),
        lower_(memory),
        upper_(lower_ + system.unknowns),
        step_(upper_ + system.unknowns),
        patient_(manner == Manner::patient) {
    for (int k = 0; k < system.unknowns; ++k, edges += 2) {
      x_[k] = clamp(x_[k], edges[0].in(record), edges[1].in(record));
      lower_[k] = k < held ? x_[k] : edges[0].in(record);
      upper_[k] = k < held ? x_[k] : edges[1].in(record);
    }
  }

  [[nodiscard]] SKERRY_INLINE bool running() const { return stage_ < Stage::at_rest; }

  /// Takes the model's outputs at the record's inputs. Once it stops, those are left unchanged.
  SKERRY_INLINE void advance(Column<const double> outputs, double* scratch, int* tallies) {
    if (stage_ != Stage::seeking) {
      stage_ = stage_ == Stage::closing ? Stage::at_rest : stage_;
      return;
    }
    const Field field{{&outputs[system_.witnesses], outputs.stride}, system_.unknowns};
    int* sides = tallies;
    const double residual = weigh(field, sides);
    if (residual == 0) {
      stage_ = Stage::at_rest;
      return;
    }
    if (++turns_ > (patient_ ? 50 : 10)) {
      stage_ = Stage::lost;
    } else if (!(residual > 0)) {
      retreat();
    } else if (pivot(field, sides, tallies + system_.unknowns, scratch) && is_slight(field)) {
      move(sides, 1);
      stage_ = Stage::closing;
    } else if (residual <= 16 * epsilon) {
      stage_ = Stage::at_rest;
    } else {
      stride(sides);
    }
  }

  /// Completes the record.
  SKERRY_INLINE void finish(Column<const double> outputs) const {
    for (int j = 0; j < system_.witnesses; ++j) {
      x_[system_.inputs + j] = outputs[j];
    }
    x_[system_.record() - 1] = stage_ == Stage::at_rest ? 1 : 0;
  }

 private:
  enum class Stage : unsigned char { seeking, closing, at_rest, lost };

  static constexpr double epsilon = 0x1p-52;
  /// After a step of this share, what is left is about its square.
  static constexpr double slight = 1e-8;

  struct Field {
    Column<const double> values;
    int size;

    [[nodiscard]] SKERRY_INLINE double push(int k) const { return values[k]; }
    [[nodiscard]] SKERRY_INLINE double rate(int k, int j) const {
      return values[(k + 1) * size + j];
    }
    /// `start` and the change in a push that `moves` make. A rate may be infinite at a bound.
    template <class Moves>
    [[nodiscard]] SKERRY_INLINE double after(int k, double start, Moves moves) const {
      for (int j = 0; j < size; ++j) {
        start += moves(j) == 0 ? 0 : rate(k, j) * moves(j);
      }
      return start;
    }
  };

  /// The size of the terms that make up a push.
  [[nodiscard]] SKERRY_INLINE double reach(const Field& field, int k) const {
    double sum = 0;
    for (int j = 0; j < field.size; ++j) {
      sum += x_[j] == 0 ? 0 : magnitude(field.rate(k, j) * x_[j]);
    }
    return sum < infinity<double>() ? sum : 0;
  }

  /// Sets `sides` to -1 or 1 for the unknowns that are pressed against a bound. Returns the
  /// greatest of the others' pushes, as a share of its reach, or NaN if one is undefined.
  SKERRY_INLINE double weigh(const Field& field, int* sides) const {
    double residual = 0;
    for (int k = 0; k < field.size; ++k) {
      const double push = field.push(k);
      sides[k] = x_[k] == upper_[k] && (push >= 0 || x_[k] == lower_[k]) ? 1 : 0;
      sides[k] = x_[k] == lower_[k] && push <= 0 ? -1 : sides[k];
      if (sides[k] == 0 && !(magnitude(push) < infinity<double>())) {
        return push - push;  // NOLINT(misc-redundant-expression): NaN.
      }
      if (sides[k] == 0 && push != 0) {
        residual = greater(residual, magnitude(push) / reach(field, k));
      }
    }
    return residual;
  }

  /// The step that takes some unknowns to their `sides`, and the others' pushes to zero.
  SKERRY_INLINE bool solve(const Field& field, const int* sides, int* loose, double* rows) const {
    int count = 0;
    bool shifts = false;
    for (int k = 0; k < field.size; ++k) {
      step_[k] = sides[k] == 0 ? 0 : bound(k, sides[k]) - x_[k];
      shifts = shifts || step_[k] != 0;
      loose[count] = k;
      count += sides[k] == 0 ? 1 : 0;
    }
    double* row = rows;
    for (int r = 0; r < count; ++r, row += count + 1) {
      const int k = loose[r];
      for (int c = 0; c < count; ++c) {
        row[c] = field.rate(k, loose[c]);
      }
      row[count] = shifts ? -pushed(field, k) : -field.push(k);
      // A push that nothing answers then carries its unknown far past a bound.
      if (const double range = upper_[k] - lower_[k]; row[r] == 0) {
        row[r] = -0x1p-60 * magnitude(row[count]) /
                 (range < infinity<double>() ? range : 1 + magnitude(x_[k]));
      }
    }
    const bool regular = solve_dense(rows, count);
    for (int r = 0; r < count; ++r) {
      step_[loose[r]] = rows[r * (count + 1) + count];
    }
    return regular;
  }

  /// Returns whether the step solves the linearised system. All wrong sides change together at
  /// first, and later only the first of them, which does not cycle in a monotone system (Murty).
  SKERRY_INLINE bool pivot(const Field& field, int* sides, int* loose, double* rows) const {
    constexpr int rounds_together = 3;
    for (int round = 0; round < rounds_together + 3 * field.size; ++round) {
      const bool regular = solve(field, sides, loose, rows);
      bool changed = false;
      for (int k = 0; k < field.size && !(changed && round >= rounds_together); ++k) {
        const int before = sides[k];
        if (before == 0) {
          sides[k] =
              (x_[k] + step_[k] > upper_[k] ? 1 : 0) - (x_[k] + step_[k] < lower_[k] ? 1 : 0);
        } else if (lower_[k] < upper_[k] && before * pushed(field, k) < 0) {
          sides[k] = 0;
        }
        changed = changed || sides[k] != before;
      }
      if (!changed) {
        return regular;
      }
    }
    return false;
  }

  [[nodiscard]] SKERRY_INLINE double bound(int k, int side) const {
    return side < 0 ? lower_[k] : upper_[k];
  }

  [[nodiscard]] SKERRY_INLINE double pushed(const Field& field, int k) const {
    return field.after(k, field.push(k), [&](int j) SKERRY_LAMBDA { return step_[j]; });
  }

  /// An unknown near zero is measured against the other terms of its push.
  [[nodiscard]] SKERRY_INLINE bool is_slight(const Field& field) const {
    for (int k = 0; k < field.size; ++k) {
      const double size = magnitude(step_[k]) / slight;
      if (!(size <= magnitude(x_[k])) &&
          !(field.rate(k, k) != 0 && size * magnitude(field.rate(k, k)) <= reach(field, k))) {
        return false;
      }
    }
    return true;
  }

  SKERRY_INLINE void move(const int* sides, double share) const {
    for (int k = 0; k < system_.unknowns; ++k) {
      const double to = sides[k] != 0 && share == 1
                            ? bound(k, sides[k])
                            : clamp(x_[k] + share * step_[k], lower_[k], upper_[k]);
      step_[k] = to - x_[k];
      x_[k] = to;
    }
  }

  SKERRY_INLINE void stride(const int* sides) {
    double length = 0;
    bool finite = true;
    for (int k = 0; k < system_.unknowns; ++k) {
      finite = finite && magnitude(step_[k]) < infinity<double>();
      if (k < system_.variables && step_[k] != 0) {
        length = greater(length, magnitude(step_[k]) / (upper_[k] - lower_[k]));
      }
    }
    const bool shrinks = length_ == 0 || length < (patient_ ? 0.9 : 0.6) * length_;
    if (!finite || !(shrinks || patient_)) {
      stage_ = Stage::lost;
      return;
    }
    move(sides, shrinks ? 1 : 0.5);
    length_ = length;
  }

  SKERRY_INLINE void retreat() {
    stage_ = patient_ && turns_ > 1 ? stage_ : Stage::lost;
    for (int k = 0; k < system_.unknowns && running(); ++k) {
      step_[k] /= 2;
      x_[k] = clamp(x_[k] - step_[k], lower_[k], upper_[k]);
    }
  }

  System system_;
  double* x_;
  double* lower_;
  double* upper_;
  double* step_;
  double length_ = 0;  ///< Of the latest step, as a share of the variables' ranges.
  int turns_ = 0;
  Stage stage_ = Stage::seeking;
  bool patient_;
};

}  // namespace skerry::kernel
