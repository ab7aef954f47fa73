// A program as x86-64 machine code, for candidates in double precision. It does just what the
// interpreter would, to the bit, and hands it the instructions that are too rare to translate.
#pragma once

#include <memory>

#include "cpu/program.hpp"

namespace skerry::cpu {

class NativeCode {
 public:
  virtual ~NativeCode() = default;

  /// It uses one register more than the program has.
  virtual void run(const Call<double>& call) const = 0;
};

/// Nothing where the processor or the system forbids it, or the program would gain little.
std::shared_ptr<const NativeCode> translate(const Program& program);

}  // namespace skerry::cpu
