// Runs a program on vector lanes. Compiled once for each instruction set.
#include "cpu/lanes/maths.hpp"
#include "cpu/lanes/vector.hpp"
#include "cpu/program.hpp"

namespace skerry::cpu::SKERRY_ISA {
namespace {

template <class Value>
class Machine {
 public:
  explicit Machine(const Call<Value>& call)
      : call_(call),
        registers_(call.registers),
        storage_(reinterpret_cast<Real*>(call.storage)),
        vectors_((call.count + L::width - 1) / L::width) {}

  void run() {
    for (const Instruction* at = call_.begin; at != call_.end; ++at) {
      if (at->code != Code::repeat) {
        execute(*at);
      } else if (const double next = registers_[at->to].value + 1; next < at->count) {
        set(*at, next);
        at = call_.begin + at->offset;
      }
    }
    const Register result = registers_[call_.result];
    for (std::size_t i = 0; i < vectors_; ++i) {
      L::store(call_.out + i * L::width, read(result, i));
    }
  }

 private:
  using L = Vector<Value>;
  using Real = typename L::Real;
  using Wide = Vector<double>;

  static SKERRY_INLINE Real read(const Register& from, std::size_t i) {
    return static_cast<const Real*>(from.data)[i * from.step];
  }

  SKERRY_INLINE double value(const Instruction& in, int operand) const {
    return registers_[in.from[operand]].value;
  }
  SKERRY_INLINE const double* array(const Instruction& in) const {
    return call_.inputs.spaces[static_cast<int>(in.space)] + in.offset;
  }
  SKERRY_INLINE Real* row_of(const Instruction& in) const {
    return storage_ + static_cast<std::size_t>(in.to) * (pass_lanes / L::width);
  }

  /// Single values stay in double precision, as addresses are among them.
  SKERRY_INLINE void set(const Instruction& in, double result) {
    Real* const row = row_of(in);
    *row = L::real(result);
    registers_[in.to] = {row, 0, result};
  }

  /// Fills the instruction's row with `f(vector number)`.
  template <class F>
  SKERRY_INLINE void fill(const Instruction& in, F f) {
    Real* const row = row_of(in);
    const std::size_t vectors = vectors_;
    for (std::size_t i = 0; i < vectors; ++i) {
      row[i] = f(i);
    }
    registers_[in.to].data = row;
    registers_[in.to].step = 1;
  }

  SKERRY_INLINE void execute(const Instruction& in) {
    switch (in.code) {
      case Code::constant:
        return set(in, in.value);
      case Code::member:
        return set(in, call_.inputs.member);
      case Code::load:
        return set(in, array(in)[static_cast<std::ptrdiff_t>(value(in, 0))]);
      case Code::exact_once:
        return kernel::with_op(in.op, [&](auto tag) {
          set(in, kernel::apply<tag.op, kernel::Scalar<double>>(value(in, 0), value(in, 1),
                                                                value(in, 2)));
        });
      case Code::call_once:
        // The vector function, so that equal arguments give equal results wherever they stand.
        return with_function<Wide>(in.function, [&](auto f) {
          set(in, f(Wide::real(value(in, 0)), Wide::real(value(in, 1)))[0]);
        });
      case Code::fill:
        return fill(in, [&](std::size_t) { return L::real(in.value); });
      case Code::row:
        registers_[in.to].data =
            call_.rows + (static_cast<std::ptrdiff_t>(value(in, 0)) + in.offset) * call_.stride;
        registers_[in.to].step = 1;
        return;
      case Code::exact:
        return kernel::with_op(in.op, [&](auto tag) {
          const Register a = registers_[in.from[0]];
          const Register b = registers_[in.from[1]];
          const Register c = registers_[in.from[2]];
          fill(in, [=](std::size_t i) {
            return kernel::apply<tag.op, L>(read(a, i), read(b, i), read(c, i));
          });
        });
      case Code::call:
        return with_function<L>(in.function, [&](auto f) {
          const Register a = registers_[in.from[0]];
          const Register b = registers_[in.from[1]];
          fill(in, [=](std::size_t i) { return f(read(a, i), read(b, i)); });
        });
      default:
        if constexpr (L::wide) {
          execute_in_table(in);
        }
    }
  }

  /// Only tables have axes and addresses that differ between lanes, and they are always double.
  void execute_in_table(const Instruction& in) {
    if (in.code == Code::gather) {
      const Register at = registers_[in.from[0]];
      fill(in, [=, from = array(in)](std::size_t i) {
        return L::gather(from, L::to_word(read(at, i)));
      });
      return;
    }
    // Whole division. The half keeps a rounded reciprocal from tipping it over.
    const auto quotient = [](Real whole, double inverse) {
      return L::floor((whole + L::real(0.5)) * L::real(inverse));
    };
    Real lanes{};
    for (int lane = 0; lane < L::width; ++lane) {
      lanes[lane] = static_cast<double>(call_.first + lane);
    }
    const double count = in.count;
    fill(in, [=, per_value = 1.0 / in.offset, per_turn = 1.0 / count](std::size_t i) {
      const Real steps = quotient(lanes + L::real(static_cast<double>(i * L::width)), per_value);
      return steps - L::real(count) * quotient(steps, per_turn);
    });
  }

  const Call<Value>& call_;
  Register* registers_;
  Real* storage_;
  std::size_t vectors_;
};

}  // namespace

template <class Value>
void run_program(const Call<Value>& call) {
  Machine<Value>(call).run();
}

template void run_program(const Call<double>&);
template void run_program(const Call<float>&);

}  // namespace skerry::cpu::SKERRY_ISA
