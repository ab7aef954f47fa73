#include "cpu/program.hpp"

#include "cpu/isa.hpp"

namespace skerry::cpu {

template <class Value>
void Program::run(const Inputs& inputs, const Value* rows, int stride, std::int64_t first,
                  int count, Value* out) const {
  struct Scratch {
    std::vector<Register> registers;
    detail::Array<std::byte> storage;
  };
  thread_local Scratch scratch;
  if (static_cast<int>(scratch.registers.size()) < registers) {
    scratch.storage = {registers * row_bytes, std::byte{}};
    scratch.registers.resize(registers);
  }
  chosen_isa().routines<Value>().run_program({code.data(), code.data() + code.size(), inputs, rows,
                                              stride, first, count, out, scratch.registers.data(),
                                              scratch.storage.data()});
}

template void Program::run(const Inputs&, const double*, int, std::int64_t, int, double*) const;
template void Program::run(const Inputs&, const float*, int, std::int64_t, int, float*) const;

}  // namespace skerry::cpu
