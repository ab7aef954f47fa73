#include "formula/tighten.hpp"

#include <optional>

namespace skerry::formula {
namespace {

using cpu::Code;
using cpu::Instruction;
using kernel::Op;

struct Shifted {
  int counter;
  int shift;
};

std::optional<Shifted> as_shifted(const std::vector<Instruction>& code, int address) {
  const Instruction& in = code[address];
  if (in.code == Code::counter) {
    return Shifted{address, 0};
  }
  if (in.code == Code::constant) {
    return Shifted{0, static_cast<int>(in.value)};
  }
  if (in.code == Code::exact_once && in.op == Op::add && code[in.from[0]].code == Code::counter &&
      code[in.from[1]].code == Code::constant) {
    return Shifted{in.from[0], static_cast<int>(code[in.from[1]].value)};
  }
  return std::nullopt;
}

/// Whether `next` has become part of `last`.
bool absorb(Instruction& last, const Instruction& next) {
  if (last.code < Code::alone || last.code > Code::value_with || last.keeps || next.takes ||
      last.adds) {
    return false;
  }
  const bool multiplies = next.op == Op::multiply && !last.scales;
  if (multiplies && next.code == Code::alone && !last.squares) {
    last.squares = true;
  } else if (multiplies && (next.code == Code::with_value || next.code == Code::value_with)) {
    last.scales = true;
    last.count = next.from[1];
  } else if (next.op == Op::add && (next.code == Code::with_row || next.code == Code::row_with)) {
    last.adds = true;
    last.from[2] = next.from[1];
    last.shift[2] = next.shift[1];
  } else {
    return false;
  }
  last.to = next.to;
  last.keeps = next.keeps;
  return true;
}

}  // namespace

std::vector<bool> fold_addresses(std::vector<Instruction>& code) {
  std::vector<bool> needed(code.size());
  for (auto at = static_cast<int>(code.size()) - 1; at >= 0; --at) {
    Instruction& in = code[at];
    // One that writes to another's register is a step of a loop or of a reduction.
    if (!needed[at] && in.code < Code::splat && in.to == at) {
      continue;
    }
    needed[at] = true;
    if (const auto place = in.code == Code::load ? as_shifted(code, in.from[0]) : std::nullopt) {
      in.from[0] = place->counter;
      in.shift[0] = place->shift;
    }
    for (std::size_t k = 0; k < in.from.size(); ++k) {
      const Instruction& source = code[in.from[k]];
      if (const auto place = in.code > Code::row && source.code == Code::row
                                 ? as_shifted(code, source.from[0])
                                 : std::nullopt) {
        in.from[k] = place->counter;
        in.shift[k] = place->shift + source.offset;
      }
      needed[in.from[k]] = true;
    }
  }
  return needed;
}

std::vector<Instruction> fuse(const std::vector<Instruction>& code,
                              const std::vector<bool>& needed) {
  std::vector<Instruction> tight;
  std::vector<int> places(code.size());
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (needed[at] && (tight.empty() || !absorb(tight.back(), code[at]))) {
      places[at] = static_cast<int>(tight.size());
      Instruction& in = tight.emplace_back(code[at]);
      in.offset = in.code == Code::repeat ? places[in.offset] : in.offset;
      in.key = cpu::key_of(in.code, in.op);
    }
  }
  return tight;
}

}  // namespace skerry::formula
