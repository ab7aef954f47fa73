// Fewer instructions for the same operations in the same order. Dispatch costs about as much as an
// instruction's arithmetic.
#pragma once

#include <vector>

#include "cpu/program.hpp"

namespace skerry::formula {

/// Lets operands name `x[i + 1]` and `x[3]` themselves, from a counter or from the first
/// instruction, which is one too. Values are still named by the instructions that make them.
/// Returns which instructions are needed now.
std::vector<bool> fold_addresses(std::vector<cpu::Instruction>& code);

/// Drops the others, and joins a square, a factor and a sum to the instruction before them.
std::vector<cpu::Instruction> fuse(const std::vector<cpu::Instruction>& code,
                                   const std::vector<bool>& needed);

}  // namespace skerry::formula
