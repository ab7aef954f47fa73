#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include <memory>

namespace skerry::shrinking {

/// The variables that a module had before any function's own passes, with their alignments.
using Variables = llvm::DenseMap<llvm::GlobalVariable*, llvm::MaybeAlign>;

/// A module with only this function, for which the code generator does what it would in the whole.
/// It holds the data that the function's passes have added, and no other.
std::unique_ptr<llvm::Module> excerpt_of(const llvm::Function& function, const Variables& old);

}  // namespace skerry::shrinking
