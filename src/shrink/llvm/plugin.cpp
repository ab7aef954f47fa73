// Loaded by clang, this takes the place of its optimiser, with a recipe from standard input. So
// flags, diagnostics, dependency files and debug information are all handled by clang itself.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/MemoryBuffer.h>

#include "shrink/llvm/passes.hpp"
#include "shrink/llvm/settings.hpp"
#include "shrink/messages.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

struct Replacement : llvm::PassInfoMixin<Replacement> {
  Passes* passes;

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const {
    try {
      const auto input = llvm::MemoryBuffer::getSTDIN();
      const Request request = decode_request(input ? (*input)->getBuffer() : "");
      const Recipe& recipe = request.recipe;
      if (request.triple != module.getTargetTriple()) {
        throw Error("the order is for another target, " + request.triple);
      }
      passes->apply(module, analyses, recipe);
      passes->finish();
      module.getContext().setOptPassGate(*new Gate(recipe));  // Needed until the compiler exits.
    } catch (const std::exception& error) {
      module.getContext().emitError(llvm::Twine("skerry: ") + error.what());
    }
    return llvm::PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's.
};

void join(llvm::PassBuilder& builder) {
  // Only the first pipeline is the compiler's. Any other is part of the recipe.
  builder.registerPipelineStartEPCallback(
      [passes = std::make_shared<Passes>(builder), first = true](llvm::ModulePassManager& manager,
                                                                 llvm::OptimizationLevel) mutable {
        if (std::exchange(first, false)) {
          manager.addPass(Replacement{{}, passes.get()});
        }
      });
}

}  // namespace
}  // namespace skerry::shrinking

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "skerry", "1", skerry::shrinking::join};
}
