#include "cpu/native.hpp"

#if defined(__x86_64__)

#include <xbyak/xbyak.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <deque>
#include <functional>

#include "cpu/isa.hpp"

namespace skerry::cpu {
namespace {

using kernel::Op;

/// Beyond this the code would not stay in the processor's cache.
constexpr std::size_t max_instructions = 1000;
constexpr std::size_t max_bytes_each = 1024;
constexpr std::array block_sizes{8, 4, 2, 1};  ///< In vectors, as the interpreter's are.

/// One block of candidates.
struct Frame {
  std::array<const double*, 4> spaces;
  Register* registers;
  void* storage;
  const double* rows;
  double* out;
  std::size_t row_step;
  const Call<double>* call;
  int count;
};

/// One instruction, between two that fetch the accumulator from a spare register and put it back.
using Detour = std::array<Instruction, 3>;

void interpret(const Frame* frame, const Detour* detour) {
  const Call<double>& call = *frame->call;
  chosen_isa().f64.run_program({detour->data(), detour->data() + detour->size(), call.inputs,
                                frame->rows, call.stride, 0, frame->count, frame->out,
                                call.registers, call.storage});
}

bool is_translated(const Instruction& in) {
  if (in.code == Code::alone) {
    return in.op <= Op::divide || in.op == Op::negate || in.op == Op::abs || in.op == Op::sqrt;
  }
  if (in.code == Code::exact_once || (in.code >= Code::with_row && in.code <= Code::value_with)) {
    return in.op <= Op::divide;
  }
  return in.code != Code::member && in.code != Code::call_once && in.code != Code::axis &&
         in.code != Code::gather && in.code != Code::select;
}

/// The accumulator is the first vector registers. rbx holds the frame, r12 the program's registers,
/// r13 their rows and r14 the bytes from one gene to the next.
class Translation final : public NativeCode, Xbyak::CodeGenerator {
 public:
  Translation(const Program& program, int vector_bytes)
      : CodeGenerator(program.code.size() * max_bytes_each + max_bytes_each,
                      Xbyak::DontSetProtectRWE),
        bytes_(vector_bytes),
        spare_(program.registers) {
    for (std::size_t size = 0; size < block_sizes.size(); ++size) {
      align(32);
      entries_.at(size) = getCurr<Entry>();
      vectors_ = block_sizes.at(size);
      write(program.code);
    }
    setProtectModeRE();
  }

  void run(const Call<double>& call) const override {
    const int width = bytes_ / static_cast<int>(sizeof(double));
    const int vectors = (call.count + width - 1) / width;
    const auto* size =
        std::ranges::find_if(block_sizes, [&](int n) { return n <= std::max(1, vectors); });
    Frame frame{call.inputs.spaces,           call.registers, call.storage, nullptr, nullptr,
                call.stride * sizeof(double), &call,          *size * width};
    for (int done = 0; done < vectors; done += *size) {
      const int first = std::min(done, vectors - *size) * width;
      frame.rows = call.rows + first;
      frame.out = call.out + first;
      entries_[size - block_sizes.begin()](&frame);
    }
  }

 private:
  using Entry = void (*)(const Frame*);
  using Vector = Xbyak::Xmm;

  [[nodiscard]] Vector lanes(int number) const {
    return {bytes_ == 64 ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM, number};
  }
  [[nodiscard]] Xbyak::Address value_of(int number) const {
    return qword[r12 + number * sizeof(Register) + offsetof(Register, value)];
  }
  [[nodiscard]] Xbyak::Address row_of(int number) const {
    return qword[r12 + number * sizeof(Register)];
  }
  [[nodiscard]] Xbyak::RegExp room_of(int number) const { return r13 + number * row_bytes; }

  /// Calls `f(vector, its place in the row at base)` for each vector of the accumulator.
  template <class F>
  void each(const Xbyak::RegExp& base, F f) {
    for (int i = 0; i < vectors_; ++i) {
      f(lanes(i), ptr[base + static_cast<std::size_t>(i) * bytes_]);
    }
  }
  void take(const Xbyak::RegExp& base) {
    each(base, [&](const Vector& x, const auto& place) { vmovapd(x, place); });
  }
  void store(const Xbyak::RegExp& base) {
    each(base, [&](const Vector& x, const auto& place) { vmovapd(place, x); });
  }
  void keep(int number) {
    store(room_of(number));
    lea(rax, ptr[room_of(number)]);
    mov(row_of(number), rax);
  }

  /// Leaves the address of an operand's row in rax.
  Xbyak::RegExp find_row(const Instruction& in, int operand) {
    imul(rax, r14, in.shift.at(operand));
    add(rax, row_of(in.from.at(operand)));
    return rax;
  }
  Vector spread(const Xbyak::Address& value) {
    vbroadcastsd(other_, value);
    return other_;
  }
  void set_scalar(const Vector& to, std::uint64_t bits) {
    mov(rax, bits);
    vmovq(to, rax);
  }
  void call_at(std::uintptr_t function) {
    mov(rax, function);
    call(rax);
  }

  void combine(Op op, const Vector& to, const Vector& a, const Xbyak::Operand& b) {
    switch (op) {
      case Op::add:
        vaddpd(to, a, b);
        break;
      case Op::subtract:
        vsubpd(to, a, b);
        break;
      case Op::multiply:
        vmulpd(to, a, b);
        break;
      case Op::divide:
        vdivpd(to, a, b);
        break;
      case Op::negate:
        vxorpd(to, a, other_);
        break;
      case Op::abs:
        vandnpd(to, other_, a);
        break;
      default:
        vsqrtpd(to, a);
        break;
    }
  }

  void write(const std::vector<Instruction>& code) {
    // Five of them leave the stack aligned for calls.
    const std::array saved{rbx, r12, r13, r14, r15};
    std::ranges::for_each(saved, [&](const auto& kept) { push(kept); });
    mov(rbx, rdi);
    mov(r12, qword[rbx + offsetof(Frame, registers)]);
    mov(r13, qword[rbx + offsetof(Frame, storage)]);
    mov(r14, qword[rbx + offsetof(Frame, row_step)]);
    std::vector<const std::uint8_t*> ends;
    for (const Instruction& in : code) {
      if (!is_translated(in)) {
        write_detour(in);
      } else if (in.code > Code::row) {
        write_on_lanes(in);
      } else if (in.code == Code::repeat) {
        write_repeat(in, ends[in.offset]);
      } else {
        write_once(in);
      }
      ends.push_back(getCurr());
    }
    std::ranges::for_each(std::array{r15, r14, r13, r12, rbx},
                          [&](const auto& kept) { pop(kept); });
    vzeroupper();
    ret();
  }

  void write_detour(const Instruction& in) {
    const Instruction same{
        .code = Code::alone, .op = Op::minimum, .to = spare_, .from = {spare_, spare_, spare_}};
    Detour& detour = detours_.emplace_back(Detour{same, in, same});
    detour.front().takes = true;
    detour.back().keeps = true;
    keep(spare_);
    mov(rdi, rbx);
    mov(rsi, reinterpret_cast<std::uintptr_t>(&detour));
    vzeroupper();
    call_at(reinterpret_cast<std::uintptr_t>(interpret));
    take(room_of(spare_));
  }

  void write_repeat(const Instruction& in, const std::uint8_t* top) {
    set_scalar(xmm14, std::bit_cast<std::uint64_t>(1.0));
    vaddsd(xmm14, xmm14, value_of(in.to));
    vmovsd(value_of(in.to), xmm14);
    add(row_of(in.to), r14);
    vcvttsd2si(rax, xmm14);
    cmp(rax, in.count);
    jl(top);
  }

  void write_once(const Instruction& in) {
    if (in.code == Code::exact_once) {
      vmovddup(xmm14, value_of(in.from[0]));
      vmovddup(xmm15, value_of(in.from[1]));
      combine(in.op, xmm14, xmm14, xmm15);
      vmovsd(value_of(in.to), xmm14);
    } else if (in.code == Code::load || in.code == Code::row) {
      vcvttsd2si(rax, value_of(in.from[0]));
      add(rax, in.shift[0] + in.offset);
      if (in.code == Code::load) {
        mov(rcx, qword[rbx + offsetof(Frame, spaces) + static_cast<int>(in.space) * sizeof(void*)]);
        mov(rax, qword[rcx + rax * sizeof(double)]);
        mov(value_of(in.to), rax);
      } else {
        imul(rax, r14);
        add(rax, qword[rbx + offsetof(Frame, rows)]);
        mov(row_of(in.to), rax);
      }
    } else {
      mov(rax, std::bit_cast<std::uint64_t>(in.code == Code::counter ? 0.0 : in.value));
      mov(value_of(in.to), rax);
      if (in.code == Code::counter) {
        mov(rax, qword[rbx + offsetof(Frame, rows)]);
        mov(row_of(in.to), rax);
      }
    }
  }

  void write_on_lanes(const Instruction& in) {
    if (in.takes) {
      take(find_row(in, 0));
    }
    write_operation(in);
    if (in.squares) {
      each(rax, [&](const Vector& x, const auto& /*place*/) { vmulpd(x, x, x); });
    }
    if (in.scales) {
      each(rax, [&, by = spread(value_of(in.count))](const Vector& x, const auto& /*place*/) {
        vmulpd(x, x, by);
      });
    }
    if (in.adds) {
      each(find_row(in, 2), [&](const Vector& x, const auto& place) { vaddpd(x, x, place); });
    }
    if (in.keeps) {
      keep(in.to);
    }
  }

  void write_operation(const Instruction& in) {
    if (in.code == Code::output) {
      imul(rax, r14, in.offset);
      add(rax, qword[rbx + offsetof(Frame, out)]);
      store(rax);
      return;
    }
    if (in.code == Code::call) {
      store(room_of(in.to));
      mov(rdx, find_row(in, 1).getBase());
      mov(edi, static_cast<int>(in.function));
      lea(rsi, ptr[room_of(in.to)]);
      mov(ecx, vectors_);
      call_at(reinterpret_cast<std::uintptr_t>(chosen_isa().call_function));
      take(room_of(in.to));
      return;
    }
    if (in.code == Code::with_row || in.code == Code::row_with) {
      find_row(in, 1);
    } else if (in.code != Code::alone) {
      spread(value_of(in.from[1]));
    } else if (in.op == Op::negate || in.op == Op::abs) {
      set_scalar(xmm15, std::bit_cast<std::uint64_t>(-0.0));
      vbroadcastsd(other_, xmm15);
    }
    each(rax, [&](const Vector& x, const Xbyak::Address& place) {
      if (in.code == Code::splat) {
        vmovapd(x, other_);
      } else if (in.code == Code::with_row) {
        combine(in.op, x, x, place);
      } else if (in.code == Code::with_value || in.code == Code::alone) {
        combine(in.op, x, x, in.code == Code::alone ? x : other_);
      } else {
        if (in.code == Code::row_with) {
          vmovapd(other_, place);
        }
        combine(in.op, x, other_, x);
      }
    });
  }

  int bytes_;  ///< In a vector.
  int spare_;
  int vectors_ = 0;  ///< In the block that is being written.
  Xbyak::Ymm other_{15, bytes_ == 64 ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM, 8 * bytes_};
  std::array<Entry, block_sizes.size()> entries_{};
  std::deque<Detour> detours_;
};

}  // namespace

std::shared_ptr<const NativeCode> translate(const Program& program) {
  const std::string_view isa = chosen_isa().name;
  const auto detours = std::ranges::count_if(program.code, std::not_fn(is_translated));
  const auto on_lanes = std::ranges::count_if(
      program.code, [](const Instruction& in) { return in.code > Code::row; });
  if (isa == "portable" || program.code.size() > max_instructions || 4 * detours > on_lanes) {
    return nullptr;
  }
  try {
    return std::make_shared<Translation>(program, isa == "avx512" ? 64 : 32);
  } catch (const Xbyak::Error&) {
    return nullptr;
  }
}

}  // namespace skerry::cpu

#else

std::shared_ptr<const skerry::cpu::NativeCode> skerry::cpu::translate(const Program& /*program*/) {
  return nullptr;
}

#endif
