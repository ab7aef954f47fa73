#include "shrink/llvm/opening.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <ranges>

#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

constexpr std::size_t copies_kept = 6;

llvm::Function* clone(llvm::Function& function) {
  llvm::ValueToValueMapTy map;
  llvm::Function* copy = llvm::CloneFunction(&function, map);
  sort_uses(*copy);
  return copy;
}

std::int64_t data_bytes(const llvm::Module& module) {
  std::uint64_t bytes = 0;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.isDeclarationForLinker() &&
        (variable.isConstant() || !variable.getInitializer()->isNullValue())) {
      bytes += module.getDataLayout().getTypeAllocSize(variable.getValueType());
    }
  }
  return static_cast<std::int64_t>(bytes);
}

}  // namespace

/// One function on its way through an order. Passes are run only when their code is needed.
class Opening::Walk {
 public:
  Walk(Opening& opening, const std::string& name)
      : opening_(opening),
        original_(*opening.draft_.module->getFunction(name)),
        copies_(opening.copies_[name]),
        state_(opening.starts_.at(name)) {}
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;

  ~Walk() {
    if (code_ != nullptr) {
      keep(code_);
    }
    // Passes may raise these, and one trial must not colour the next.
    for (const auto& [variable, alignment] : opening_.variables_) {
      variable->setAlignment(alignment);
    }
  }

  [[nodiscard]] State state() const { return state_; }

  /// Whether the pass changes the function.
  bool step(const std::string& pass) {
    const std::uint64_t key = mix(state_, hash_of(pass));
    const State before = state_;
    if (const auto known = opening_.successors_.find(key); known != opening_.successors_.end()) {
      state_ = known->second;
      if (state_ != before) {
        owed_.emplace_back(&pass, state_);
      }
    } else {
      const bool branches = code_ == nullptr && !owed_.empty();
      catch_up();
      if (branches && find(state_) == nullptr) {
        keep(clone(*code_));
      }
      run(pass);
      state_ = reached_ = opening_.successors_[key] = opening_.fingerprints_.of(*code_);
    }
    return state_ != before;
  }

  const llvm::Function& code() {
    const llvm::Function* kept = find(state_);
    if (kept == nullptr) {
      catch_up();
    }
    return kept != nullptr ? *kept : *code_;
  }

 private:
  [[nodiscard]] llvm::Function* find(State state) const {
    const auto found = std::ranges::find(copies_, state, &Copies::value_type::first);
    return found == copies_.end() ? nullptr : found->second;
  }

  void keep(llvm::Function* copy) {
    if (find(reached_) != nullptr) {
      copy->eraseFromParent();
      return;
    }
    copies_.emplace_back(reached_, copy);
    if (copies_.size() > copies_kept) {
      copies_.front().second->eraseFromParent();
      copies_.pop_front();
    }
  }

  void run(const std::string& pass) {
    opening_.machine_.passes().run(*code_, opening_.draft_.analyses(), pass);
  }

  void catch_up() {
    const auto latest = std::ranges::find_if(owed_ | std::views::reverse, [&](const auto& step) {
      return find(step.second) != nullptr;
    });
    if (latest != owed_.rend()) {
      if (code_ != nullptr) {
        code_->eraseFromParent();
      }
      code_ = clone(*find(latest->second));
    } else if (code_ == nullptr) {
      code_ = clone(original_);
    }
    std::for_each(latest.base(), owed_.end(), [&](const auto& step) { run(*step.first); });
    owed_.clear();
    reached_ = state_;
  }

  Opening& opening_;
  llvm::Function& original_;
  Copies& copies_;
  State state_;
  llvm::Function* code_ = nullptr;
  State reached_ = 0;                                       ///< By `code_`.
  std::vector<std::pair<const std::string*, State>> owed_;  ///< From there to `state_`.
};

Opening::Opening(Machine& machine, Fingerprints& fingerprints, const llvm::Module& original,
                 const Recipe& recipe, bool instructions)
    : machine_(machine),
      fingerprints_(fingerprints),
      instructions_(instructions),
      draft_(machine, original) {
  llvm::Module& module = *draft_.module;
  machine.passes().open(module, draft_.analyses(), recipe);
  for (llvm::GlobalVariable& variable : module.globals()) {
    variables_[&variable] = variable.getAlign();
  }
  survey_.size = instructions ? 0 : data_bytes(module);
  for (const llvm::Function& function : llvm::make_filter_range(module, is_searchable)) {
    const std::string name = function.getName().str();
    starts_[name] = fingerprints.of(function);
    survey_.functions.push_back({name, function.getInstructionCount(), starts_[name]});
  }
}

Reply Opening::survey() { return survey_; }

Reply Opening::trial(const std::string& name, const Order& order) {
  if (!starts_.contains(name)) {
    throw Error("there is no function " + name);
  }
  Walk walk(*this, name);
  Reply reply;
  std::uint64_t others = 0;
  for (const std::string& word : order) {
    if (!is_pass(word) || walk.step(word)) {
      reply.needed.push_back(word);
    }
    others += is_pass(word) ? 0 : hash_of(word);
  }
  const std::uint64_t key = mix(walk.state(), others);
  const auto known = outcomes_.find(key);
  const Outcome outcome = known != outcomes_.end() ? known->second : outcome_of(walk, order);
  outcomes_[key] = outcome;
  reply.size = outcome.size;
  reply.fingerprint = outcome.fingerprint;
  return reply;
}

Opening::Outcome Opening::outcome_of(Walk& walk, const Order& order) {
  if (instructions_) {
    return {walk.code().getInstructionCount(), walk.state()};
  }
  const auto excerpt = excerpt_of(walk.code(), variables_);
  set_attributes(*excerpt->begin(), order);
  const Reply object = machine_.measure_excerpt(*excerpt, order);
  return {object.size, object.fingerprint};
}

}  // namespace skerry::shrinking
