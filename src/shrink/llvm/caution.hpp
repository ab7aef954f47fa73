// What LLVM's own pipeline never does to a function, and so does not guard against.
#pragma once

#include <llvm/IR/Module.h>

namespace skerry::shrinking {

/// Whether a function can have an order of its own.
bool is_searchable(const llvm::Function& function);

/// Whether its code may count on its own frame, or on the way that it is entered and left: an
/// interrupt handler, say, or one with assembly.
bool is_delicate(const llvm::Function& function);

/// Whether forcing it into all its callers, or out of them, overrides nothing but LLVM's guess.
bool is_inlinable(llvm::Function& function);

/// While this lasts, functions that must not become a call of their twin have no twin.
class MergeGuard {
 public:
  explicit MergeGuard(llvm::Module& module);
  MergeGuard(const MergeGuard&) = delete;
  MergeGuard& operator=(const MergeGuard&) = delete;
  ~MergeGuard();

 private:
  llvm::Module& module_;
};

/// Keeps the machine outliner from functions whose first instruction, or whose place, matters.
void restrain_outliner(llvm::Module& module);

/// Whether a call of it may appear that the IR does not show: from assembly, or made by LLVM.
bool has_hidden_uses(const llvm::GlobalValue& global, llvm::StringRef assembly);
std::string assembly_of(const llvm::Module& module);

}  // namespace skerry::shrinking
