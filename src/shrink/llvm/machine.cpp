#include "shrink/llvm/machine.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "shrink/llvm/files.hpp"
#include "shrink/llvm/settings.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

std::unique_ptr<llvm::TargetMachine> target_of(const llvm::Module& module, bool sections) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  std::string complaint;
  const auto* target = llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), complaint);
  if (target == nullptr) {
    throw Error(complaint);
  }
  llvm::TargetOptions options;
  options.UseInitArray = true;
  options.FunctionSections = sections;
  if (const auto* abi =
          llvm::dyn_cast_or_null<llvm::MDString>(module.getModuleFlag("target-abi"))) {
    options.MCOptions.ABIName = abi->getString();
  }
  const auto first = llvm::find_if(module, is_searchable);
  const auto attribute = [&](llvm::StringRef name) {
    return first == module.end() ? "" : first->getFnAttribute(name).getValueAsString();
  };
  const bool fixed = module.getPICLevel() == llvm::PICLevel::NotPIC;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      module.getTargetTriple(), attribute("target-cpu"), attribute("target-features"), options,
      fixed ? llvm::Reloc::Static : llvm::Reloc::PIC_, module.getCodeModel()));
}

llvm::PipelineTuningOptions tuning() {
  llvm::PipelineTuningOptions options;
  options.LoopVectorization = false;
  options.SLPVectorization = true;
  return options;
}

class Generator {
 public:
  explicit Generator(llvm::TargetMachine& target) {
    passes_.add(new llvm::TargetLibraryInfoWrapperPass(target.getTargetTriple()));
    if (target.addPassesToEmitFile(passes_, stream_, nullptr, llvm::CodeGenFileType::ObjectFile)) {
      throw Error("LLVM cannot write objects for " + target.getTargetTriple().str());
    }
  }

  llvm::MemoryBufferRef run(llvm::Module& module, Gate& gate) {
    llvm::LLVMContext& context = module.getContext();
    llvm::OptPassGate& usual = context.getOptPassGate();
    context.setOptPassGate(gate);
    object_.clear();
    passes_.run(module);
    context.setOptPassGate(usual);
    return {object_, ""};
  }

 private:
  llvm::SmallString<0> object_;
  llvm::raw_svector_ostream stream_{object_};
  llvm::legacy::PassManager passes_;
};

}  // namespace

std::unique_ptr<llvm::Module> copy_of(const llvm::Module& module) {
  llvm::ValueToValueMapTy map;
  auto copy = llvm::CloneModule(module, map);
  // LLVM copies variables before blocks, and so leaves a table of labels pointing at the old ones.
  for (const llvm::Function& function : module) {
    for (const llvm::BasicBlock& block : function) {
      if (block.hasAddressTaken()) {
        auto* stale = llvm::BlockAddress::get(llvm::cast<llvm::Function>(map[&function]),
                                              const_cast<llvm::BasicBlock*>(&block));
        stale->replaceAllUsesWith(
            llvm::BlockAddress::get(llvm::cast<llvm::BasicBlock>(map[&block])));
        stale->destroyConstant();
      }
    }
  }
  return copy;
}

struct Machine::Parts {
  Parts(const llvm::Module& module, bool sections) : target(target_of(module, sections)) {
    unoptimised.registerCallbacks(callbacks);
  }

  std::unique_ptr<llvm::TargetMachine> target;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation unoptimised{false};
  llvm::PassBuilder builder{target.get(), tuning(), std::nullopt, &callbacks};
  Passes passes{builder};
  std::optional<Generator> for_excerpts;  ///< To set one up takes as long as a small function.
};

struct Machine::Draft::Analyses {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
};

Machine::Draft::Draft(Machine& machine, const llvm::Module& original)
    : module(copy_of(original)), analyses_(std::make_unique<Analyses>()) {
  llvm::PassBuilder& builder = machine.parts_->builder;
  auto& [loops, functions, cycles, modules] = *analyses_;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
}

Machine::Draft::~Draft() = default;

llvm::ModuleAnalysisManager& Machine::Draft::analyses() { return analyses_->modules; }

Machine::Machine(const llvm::Module& module, bool sections)
    : parts_(std::make_unique<Parts>(module, sections)) {}

Machine::~Machine() = default;

Passes& Machine::passes() { return parts_->passes; }

std::int64_t Machine::bytes_of_module(llvm::Module& module, const Recipe& recipe) {
  Gate gate(recipe);
  return measure_object(Generator(*parts_->target).run(module, gate)).size;
}

Reply Machine::measure_excerpt(llvm::Module& module, const Order& order) {
  if (!parts_->for_excerpts) {
    // What the outliner gains depends on the other functions.
    const Settings alone(Order{"-enable-machine-outliner=never"});
    parts_->for_excerpts.emplace(*parts_->target);
  }
  Gate gate({.module = {std::string(functions_turn)}, .usual = order});
  const llvm::MemoryBufferRef object = parts_->for_excerpts->run(module, gate);
  Reply reply = measure_object(object);
  reply.size -= shared_bytes_of(object);
  return reply;
}

}  // namespace skerry::shrinking
