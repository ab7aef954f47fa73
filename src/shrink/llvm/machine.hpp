// The optimiser and code generator for one module's target, set up as clang would for -Oz.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

#include <memory>

#include "shrink/llvm/passes.hpp"
#include "shrink/messages.hpp"

namespace skerry::shrinking {

std::unique_ptr<llvm::Module> copy_of(const llvm::Module& module);

class Machine {
 public:
  /// A module and its analyses.
  class Draft {
   public:
    Draft(Machine& machine, const llvm::Module& original);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    llvm::ModuleAnalysisManager& analyses();

    const std::unique_ptr<llvm::Module> module;

   private:
    struct Analyses;
    std::unique_ptr<Analyses> analyses_;
  };

  Machine(const llvm::Module& module, bool sections);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  Passes& passes();

  // Both use up the module.
  std::int64_t bytes_of_module(llvm::Module& module, const Recipe& recipe);
  Reply measure_excerpt(llvm::Module& module, const Order& order);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace skerry::shrinking
