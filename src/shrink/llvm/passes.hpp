// Runs a recipe's words. Workers and the compiler's plug-in share this, so that they agree.
#pragma once

#include <llvm/IR/PassManager.h>

#include "shrink/llvm/caution.hpp"
#include "shrink/recipe.hpp"

namespace llvm {
class PassBuilder;
}  // namespace llvm

namespace skerry::shrinking {

class Passes {
 public:
  /// From here on the builder's passes obey this object, which must outlive them.
  explicit Passes(llvm::PassBuilder& builder);
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;
  ~Passes() = default;

  /// Everything before the functions' turn. Returns the words without the passes that did nothing.
  Order open(llvm::Module& module, llvm::ModuleAnalysisManager& analyses, const Recipe& recipe);

  /// All but code generation, with the module verified. Returns as `open` does.
  Order apply(llvm::Module& module, llvm::ModuleAnalysisManager& analyses, const Recipe& recipe);

  Order run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses, Words words);

  /// One pass, from fresh analyses, so that its result depends on the code alone.
  void run(llvm::Function& function, llvm::ModuleAnalysisManager& analyses, llvm::StringRef word);

  /// Turns away every later pass that is not required, such as the compiler's own.
  void finish() { finished_ = true; }

 private:
  llvm::PassBuilder& builder_;
  Words current_;
  bool finished_ = false;
};

void set_attributes(llvm::Function& function, Words words);

}  // namespace skerry::shrinking
