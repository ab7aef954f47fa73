// Runs a program on vector lanes. Compiled once for each instruction set.
#include "cpu/lanes/maths.hpp"
#include "cpu/lanes/vector.hpp"
#include "cpu/program.hpp"

namespace skerry::cpu::SKERRY_ISA {
namespace {

/// Works on `N` vectors, from the lane `first`.
template <class Value, int N>
class Machine {
 public:
  SKERRY_INLINE Machine(const Call<Value>& call, int first)
      : call_(call),
        registers_(call.registers),
        first_(first),
        row_step_(call.stride * sizeof(Value)) {}

  SKERRY_INLINE void run() {
    const Instruction* const end = call_.end;
    for (const Instruction* at = call_.begin; at != end; ++at) {
      if (at->code > Code::row) {
        execute_on_lanes(*at);
      } else if (at->code != Code::repeat) {
        execute_once(*at);
      } else if (Register& counter = registers_[at->to]; ++counter.value < at->count) {
        counter.row += row_step_;
        at = call_.begin + at->offset;
      }
    }
  }

 private:
  using L = Vector<Value>;
  using Real = typename L::Real;
  static_assert(N * sizeof(Real) <= row_bytes);

  [[nodiscard]] SKERRY_INLINE double value(const Instruction& in, int operand) const {
    return registers_[in.from[operand]].value;
  }
  [[nodiscard]] SKERRY_INLINE const Real* row(const Instruction& in, int operand) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const Real*>(registers_[in.from[operand]].row +
                                         in.shift[operand] * row_step_);
  }
  [[nodiscard]] SKERRY_INLINE Real* room(const Instruction& in) const {
    return reinterpret_cast<Real*>(static_cast<char*>(call_.storage) + in.to * row_bytes);
  }
  [[nodiscard]] SKERRY_INLINE const double* array(const Instruction& in) const {
    return call_.inputs.spaces[static_cast<int>(in.space)] + in.offset;
  }
  [[nodiscard]] SKERRY_INLINE std::ptrdiff_t address(const Instruction& in) const {
    return static_cast<std::ptrdiff_t>(value(in, 0)) + in.shift[0];
  }

  /// Replaces each vector of the accumulator by `f(vector, its number)`.
  template <class F>
  SKERRY_INLINE void update(F f) {
#pragma GCC unroll 8
    for (int i = 0; i < N; ++i) {
      accumulator_[i] = f(accumulator_[i], i);
    }
  }
  SKERRY_INLINE void take(const Real* from) {
    update([=](Real /*old*/, int i) SKERRY_LAMBDA { return from[i]; });
  }
  SKERRY_INLINE void splat(Real all) {
    update([=](Real /*old*/, int /*i*/) SKERRY_LAMBDA { return all; });
  }
  SKERRY_INLINE void store(Real* to) {
    update([=](Real x, int i) SKERRY_LAMBDA { return to[i] = x; });
  }

  SKERRY_INLINE void execute_once(const Instruction& in) {
    Register& to = registers_[in.to];
    switch (in.code) {
      case Code::constant:
      case Code::start:
        to.value = in.value;
        break;
      case Code::counter:
        to = {reinterpret_cast<std::uintptr_t>(call_.rows) + first_ * sizeof(Value), 0};
        break;
      case Code::member:
        to.value = call_.inputs.member;
        break;
      case Code::load:
        to.value = array(in)[address(in)];
        break;
      case Code::row:
        to.row = reinterpret_cast<std::uintptr_t>(call_.rows + first_ +
                                                  (address(in) + in.offset) * call_.stride);
        break;
      case Code::exact_once:
        to.value = kernel::with_op(in.op, [&](auto tag) SKERRY_LAMBDA {
          return kernel::apply<decltype(tag)::op, kernel::Scalar<double>>(
              value(in, 0), value(in, 1), value(in, 2));
        });
        break;
      default:
        to.value = call_once(in.function, value(in, 0), value(in, 1));
        splat(Real{});  // Tells the compiler that the accumulator need not outlive a call.
    }
  }

  /// The vector function, so that equal arguments give equal results wherever they stand.
  static double call_once(Function function, double a, double b) {
    Doubles first = Vector<double>::real(a);
    const Doubles second = Vector<double>::real(b);
    call_function<Vector<double>>(function, &first, &second, 1);
    return first[0];
  }

  /// The other operand is `other(i)`.
  template <bool Reversed, class Other>
  SKERRY_INLINE void combine(kernel::Op op, Other other) {
    kernel::with_op(op, [&](auto tag) SKERRY_LAMBDA {
      constexpr kernel::Op known = decltype(tag)::op;
      if constexpr (kernel::arity(known) == 2) {
        update([&](Real x, int i) SKERRY_LAMBDA {
          return Reversed ? kernel::apply<known, L>(other(i), x)
                          : kernel::apply<known, L>(x, other(i));
        });
      }
    });
  }

  SKERRY_INLINE void execute_on_lanes(const Instruction& in) {
    using kernel::Op;
    if (in.takes) {
      take(row(in, 0));
    }
#define SKERRY_QUICK_CASE(code, op)  \
  case key_of(Code::code, Op::op):   \
    operate(in, Code::code, Op::op); \
    break;
#define SKERRY_QUICK_CASES(code) \
  SKERRY_QUICK_CASE(code, add) SKERRY_QUICK_CASE(code, subtract) SKERRY_QUICK_CASE(code, multiply)
    switch (in.key) {
      SKERRY_QUICK_CASES(alone)
      SKERRY_QUICK_CASES(with_row)
      SKERRY_QUICK_CASES(with_value)
      SKERRY_QUICK_CASES(row_with)
      SKERRY_QUICK_CASES(value_with)
      default:
        operate(in, in.code, in.op);
    }
    if (in.squares) {
      update([](Real x, int /*i*/) SKERRY_LAMBDA { return x * x; });
    }
    if (in.scales) {
      update([by = L::real(registers_[in.count].value)](Real x, int /*i*/)
                 SKERRY_LAMBDA { return x * by; });
    }
    if (in.adds) {
      update([other = row(in, 2)](Real x, int i) SKERRY_LAMBDA { return x + other[i]; });
    }
    if (in.keeps) {
      store(room(in));
      registers_[in.to].row = reinterpret_cast<std::uintptr_t>(room(in));
    }
  }

  SKERRY_INLINE void operate(const Instruction& in, Code code, kernel::Op op) {
    const auto from_row = [other = row(in, 1)](int i) SKERRY_LAMBDA { return other[i]; };
    const auto from_value = [other = value(in, 1)](int /*i*/)
                                SKERRY_LAMBDA { return L::real(other); };
    Real* const own_row = room(in);
    switch (code) {
      case Code::splat:
        splat(from_value(0));
        break;
      case Code::with_row:
        combine<false>(op, from_row);
        break;
      case Code::with_value:
        combine<false>(op, from_value);
        break;
      case Code::row_with:
        combine<true>(op, from_row);
        break;
      case Code::value_with:
        combine<true>(op, from_value);
        break;
      case Code::alone:
        kernel::with_op(op, [&](auto tag) SKERRY_LAMBDA {
          update([](Real x, int /*i*/)
                     SKERRY_LAMBDA { return kernel::apply<decltype(tag)::op, L>(x, x, x); });
        });
        break;
      case Code::select:
        update([&, no = row(in, 2)](Real x, int i) SKERRY_LAMBDA {
          return kernel::apply<kernel::Op::select, L>(x, from_row(i), no[i]);
        });
        break;
      case Code::call:
        store(own_row);
        call_function<L>(in.function, own_row, row(in, 1), N);
        take(own_row);
        break;
      case Code::output:
        store(
            reinterpret_cast<Real*>(call_.out + first_ + std::ptrdiff_t{in.offset} * call_.stride));
        break;
      case Code::gather:
        gather(in, own_row);
        break;
      default:
        if constexpr (L::wide) {
          count_along_axis(in);
        }
    }
  }

  /// Spare lanes may hold anything, so every address is kept inside the array.
  SKERRY_INLINE void gather(const Instruction& in, Real* spare) {
    if constexpr (L::wide) {
      if (const double first = accumulator_[0][0];
          in.runs_on && accumulator_[N - 1][L::width - 1] - first == N * L::width - 1) {
        update([from = array(in) + static_cast<std::ptrdiff_t>(first)](Real x, int i)
                   SKERRY_LAMBDA {
                     __builtin_memcpy(&x, from + i * L::width, sizeof(x));
                     return x;
                   });
        return;
      }
    }
    update([last = L::real(in.count - 1)](Real at, int /*i*/)
               SKERRY_LAMBDA { return at > Real{} ? kernel::lesser(at, last) : Real{}; });
    store(spare);
    auto* const lanes = reinterpret_cast<Value*>(spare);
    if (in.space == Space::own && call_.rows != nullptr) {
      for (int lane = 0; lane < N * L::width; ++lane) {
        const auto row = static_cast<std::ptrdiff_t>(lanes[lane]) + in.offset;
        lanes[lane] = call_.rows[row * call_.stride + first_ + lane];
      }
    } else {
      const double* const from = array(in);
      for (int lane = 0; lane < N * L::width; ++lane) {
        lanes[lane] = static_cast<Value>(from[static_cast<std::ptrdiff_t>(lanes[lane])]);
      }
    }
    take(spare);
  }

  /// Only tables have axes, and they are always double.
  SKERRY_INLINE void count_along_axis(const Instruction& in) {
    // Whole division. The half keeps a rounded reciprocal from tipping it over.
    const auto quotient = [](Real whole, int by) SKERRY_LAMBDA {
      return L::floor((whole + L::real(0.5)) * L::real(1.0 / by));
    };
    const Real lanes = L::to_real(L::iota(0)) + L::real(static_cast<double>(call_.first + first_));
    if (in.offset == 1 && call_.first + first_ + N * L::width <= in.count) {
      update([&](Real /*old*/, int i) SKERRY_LAMBDA { return lanes + L::real(i * L::width); });
      return;
    }
    update([&](Real /*old*/, int i) SKERRY_LAMBDA {
      const Real steps = quotient(lanes + L::real(i * L::width), in.offset);
      return steps - L::real(in.count) * quotient(steps, in.count);
    });
  }

  const Call<Value>& call_;
  Register* registers_;
  int first_;
  std::uintptr_t row_step_;
  Real accumulator_[N]{};  // NOLINT(modernize-avoid-c-arrays): std::array would be shared code.
};

/// A last, short block steps back to overlap the one before it.
template <class Value, int N>
[[gnu::noinline]] void run_blocks(const Call<Value>& call, int vectors) {
  for (int done = 0; done < vectors; done += N) {
    Machine<Value, N>(call, kernel::lesser(done, vectors - N) * Vector<Value>::width).run();
  }
}

}  // namespace

template <class Value>
void run_program(const Call<Value>& call) {
  const int vectors = (call.count + Vector<Value>::width - 1) / Vector<Value>::width;
  if (vectors >= 8) {
    run_blocks<Value, 8>(call, vectors);
  } else if (vectors >= 4) {
    run_blocks<Value, 4>(call, vectors);
  } else if (vectors >= 2) {
    run_blocks<Value, 2>(call, vectors);
  } else {
    run_blocks<Value, 1>(call, vectors);
  }
}

void call_on_doubles(Function function, void* a, const void* b, int count) {
  call_function<Vector<double>>(function, static_cast<Doubles*>(a), static_cast<const Doubles*>(b),
                                count);
}

template void run_program(const Call<double>&);
template void run_program(const Call<float>&);

}  // namespace skerry::cpu::SKERRY_ISA
