#include "cpu/program.hpp"

#include "cpu/isa.hpp"
#include "cpu/native.hpp"

namespace skerry::cpu {

template <class Value>
void Program::run(const Inputs& inputs, const Value* rows, int stride, std::int64_t first,
                  int count, Value* out) const {
  struct Scratch {
    std::vector<Register> registers;
    detail::Array<std::byte> storage;
  };
  thread_local Scratch scratch;
  if (static_cast<int>(scratch.registers.size()) <= registers) {
    scratch.storage = {(registers + 1) * row_bytes, std::byte{}};
    scratch.registers.resize(registers + 1);
  }
  const Call<Value> call{code.data(),
                         code.data() + code.size(),
                         inputs,
                         rows,
                         stride,
                         first,
                         count,
                         out,
                         scratch.registers.data(),
                         scratch.storage.data()};
  if constexpr (std::is_same_v<Value, double>) {
    if (native) {
      native->run(call);
      return;
    }
  }
  chosen_isa().routines<Value>().run_program(call);
}

template void Program::run(const Inputs&, const double*, int, std::int64_t, int, double*) const;
template void Program::run(const Inputs&, const float*, int, std::int64_t, int, float*) const;

}  // namespace skerry::cpu
