#include "cpu/program.hpp"

#include <algorithm>

#include "cpu/isa.hpp"

namespace skerry::cpu {

template <class Value>
void Program::run(const Inputs& inputs, const Value* rows, int stride, std::int64_t first,
                  int count, Value* out) const {
  struct Scratch {
    std::vector<Register> registers;
    detail::Array<Value> storage;
  };
  thread_local Scratch scratch;
  if (static_cast<int>(scratch.registers.size()) < registers) {
    scratch.storage = {static_cast<std::size_t>(registers) * pass_lanes, 0};
    scratch.registers.resize(registers);
  }
  const auto run_program = chosen_isa().routines<Value>().run_program;
  for (int done = 0; done < count; done += pass_lanes) {
    run_program({code.data(), code.data() + code.size(), result, inputs,
                 rows == nullptr ? nullptr : rows + done, stride, first + done,
                 std::min(pass_lanes, count - done), out + done, scratch.registers.data(),
                 scratch.storage.data()});
  }
}

template void Program::run(const Inputs&, const double*, int, std::int64_t, int, double*) const;
template void Program::run(const Inputs&, const float*, int, std::int64_t, int, float*) const;

}  // namespace skerry::cpu
