#include "shrink/llvm/passes.hpp"

#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

#include "shrink/llvm/fingerprint.hpp"
#include "shrink/llvm/settings.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

using llvm::Attribute;

template <class Manager, class Code, class Analyses>
llvm::PreservedAnalyses run_word(llvm::PassBuilder& builder, llvm::StringRef word, Code& code,
                                 Analyses& analyses) {
  llvm::SmallVector<llvm::StringRef> parts;
  word.split(parts, '@');
  Settings settings;
  for (const llvm::StringRef assignment : llvm::drop_begin(parts)) {
    settings.set(assignment);
  }
  Manager manager;
  if (llvm::Error error = builder.parsePassPipeline(manager, parts.front())) {
    throw Error(llvm::toString(std::move(error)));
  }
  return manager.run(code, analyses);
}

void mark(llvm::Function& function, const Recipe& recipe) {
  if (!is_searchable(function)) {
    return;
  }
  // Bitcode from another level of optimisation lacks these.
  function.addFnAttr(Attribute::MinSize);
  function.addFnAttr(Attribute::OptimizeForSize);
  const std::string name = function.getName().str();
  if (recipe.inlined.contains(name) && is_inlinable(function)) {
    function.addFnAttr(Attribute::AlwaysInline);
  } else if (recipe.not_inlined.contains(name) && is_inlinable(function)) {
    function.addFnAttr(Attribute::NoInline);
  }
}

/// The code generator lays out blocks and places spills by how often it guesses that they run,
/// which is nothing to their size. Even weights, or one of several arbitrary sets, change its mind.
void set_weights(llvm::Function& function, llvm::StringRef which) {
  llvm::MDBuilder builder(function.getContext());
  std::uint64_t state = hash_of(which);
  for (llvm::BasicBlock& block : function) {
    llvm::Instruction* end = block.getTerminator();
    if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(end) && end->getNumSuccessors() > 1) {
      llvm::SmallVector<std::uint32_t> weights(end->getNumSuccessors(), 1);
      for (std::uint32_t& weight : weights) {
        state = mix(state, 1);
        weight += which == "even" ? 0 : state % 4;
      }
      end->setMetadata(llvm::LLVMContext::MD_prof, builder.createBranchWeights(weights));
    }
  }
}

}  // namespace

Passes::Passes(llvm::PassBuilder& builder) : builder_(builder) {
  llvm::PassInstrumentationCallbacks* callbacks = builder.getPassInstrumentationCallbacks();
  callbacks->registerShouldRunOptionalPassCallback(
      [this, callbacks](llvm::StringRef pass, const llvm::Any&) {
        return !finished_ &&
               (current_.empty() || !omits(current_, callbacks->getPassNameForClassName(pass)));
      });
}

Order Passes::open(llvm::Module& module, llvm::ModuleAnalysisManager& analyses,
                   const Recipe& recipe) {
  sort_uses(module);
  for (llvm::Function& function : module) {
    mark(function, recipe);
  }
  Order needed = run(module, analyses, recipe.front());
  // Functions' passes use these only if they are there already.
  analyses.getResult<llvm::GlobalsAA>(module);
  analyses.getResult<llvm::ProfileSummaryAnalysis>(module);
  return needed;
}

Order Passes::apply(llvm::Module& module, llvm::ModuleAnalysisManager& analyses,
                    const Recipe& recipe) {
  Order needed = open(module, analyses, recipe);
  if (recipe.has_turn()) {
    for (llvm::Function& function : llvm::make_filter_range(module, is_searchable)) {
      const Order& order = recipe.order_of(function.getName().str());
      sort_uses(function);
      for (const std::string& word : llvm::make_filter_range(order, is_pass)) {
        run(function, analyses, word);
      }
      set_attributes(function, order);
    }
    needed.emplace_back(functions_turn);
    llvm::append_range(needed, run(module, analyses, recipe.back()));
  }
  restrain_outliner(module);
  std::string complaint;
  if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module, &stream)) {
    throw Error("the passes left a broken module: " + complaint);
  }
  return needed;
}

Order Passes::run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses, Words words) {
  const Settings settings(words);
  current_ = words;
  Order needed;
  analyses.clear();
  for (const std::string& word : words) {
    std::optional<MergeGuard> guard;
    if (llvm::StringRef(word).contains("mergefunc")) {
      guard.emplace(module);
    }
    if (!is_pass(word) ||
        !run_word<llvm::ModulePassManager>(builder_, word, module, analyses).areAllPreserved()) {
      needed.push_back(word);
    }
    analyses.clear();
  }
  current_ = {};
  return needed;
}

void Passes::run(llvm::Function& function, llvm::ModuleAnalysisManager& analyses,
                 llvm::StringRef word) {
  llvm::FunctionAnalysisManager& own =
      analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(*function.getParent())
          .getManager();
  run_word<llvm::FunctionPassManager>(builder_, word, function, own);
  own.clear(function, {});
  sort_uses(function);
}

void set_attributes(llvm::Function& function, Words words) {
  const bool delicate = is_delicate(function);
  for (const llvm::StringRef word : words) {
    if (kind_of(word) != Kind::attribute || delicate) {
      continue;
    }
    const auto [name, value] = word.drop_front().split('=');
    const Attribute::AttrKind kind = Attribute::getAttrKindFromName(name);
    if (name == "branch-weights") {
      set_weights(function, value);
    } else if (kind == Attribute::None) {
      function.addFnAttr(name, value);
    } else if (value == "true") {
      function.addFnAttr(kind);
    } else {
      function.removeFnAttr(kind);
    }
  }
}

}  // namespace skerry::shrinking
