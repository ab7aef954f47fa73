// When two functions are the same to every later pass.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include <cstdint>

namespace skerry::shrinking {

/// Passes follow the order in which a value's uses came about, which neither a copy nor a file
/// keeps. These put uses in the order of the text, so that equal code has equal futures.
void sort_uses(llvm::Function& function);
void sort_uses(llvm::Module& module);

/// Hashes of functions in one context. They are the same in every process, and ignore the
/// function's own name. LLVM's structural hash is too coarse: it passes over flags and attributes.
class Fingerprints {
 public:
  std::uint64_t of(const llvm::Function& function);

 private:
  std::uint64_t of(const llvm::Instruction& instruction);
  std::uint64_t of(const llvm::Value* value);
  std::uint64_t of(const llvm::Metadata* metadata);
  std::uint64_t of(llvm::Type* type);
  std::uint64_t of(llvm::AttributeList attributes);
  template <class Print>
  std::uint64_t of_text(const void* lasting, Print print);

  llvm::DenseMap<const void*, std::uint64_t> lasting_;  ///< What lives as long as the context.
  llvm::DenseMap<const llvm::Value*, std::uint64_t> values_;
};

std::uint64_t hash_of(llvm::StringRef text);

inline std::uint64_t mix(std::uint64_t hash, auto... values) {
  const auto add = [&](std::uint64_t value) {
    hash = (hash + 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15;
    hash = ((hash ^ (hash >> 32)) + value) * 0xd6e8feb86659fd93;
    hash ^= hash >> 29;
  };
  (add(static_cast<std::uint64_t>(values)), ...);
  return hash;
}

}  // namespace skerry::shrinking
