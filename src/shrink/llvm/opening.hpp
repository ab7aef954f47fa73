// A module as it stands at the functions' turn, on which their orders are tried.
#pragma once

#include <deque>
#include <unordered_map>

#include "shrink/llvm/excerpt.hpp"
#include "shrink/llvm/fingerprint.hpp"
#include "shrink/llvm/machine.hpp"
#include "shrink/messages.hpp"

namespace skerry::shrinking {

/// It remembers what each pass made of each state of a function. So an order costs only the passes
/// from where it leaves known ground to where it joins it again, and equal code is generated once.
class Opening {
 public:
  Opening(Machine& machine, Fingerprints& fingerprints, const llvm::Module& original,
          const Recipe& recipe, bool instructions);

  /// The functions that are left, and the size of all else.
  Reply survey();
  Reply trial(const std::string& name, const Order& order);

 private:
  using State = std::uint64_t;

  /// Copies of one function in some of its latest states.
  using Copies = std::deque<std::pair<State, llvm::Function*>>;

  struct Outcome {
    std::int64_t size;
    std::uint64_t fingerprint;
  };

  class Walk;

  Outcome outcome_of(Walk& walk, const Order& order);

  Machine& machine_;
  Fingerprints& fingerprints_;
  bool instructions_;
  Machine::Draft draft_;
  Variables variables_;
  Reply survey_;
  std::unordered_map<std::string, State> starts_;
  std::unordered_map<std::string, Copies> copies_;
  std::unordered_map<std::uint64_t, State> successors_;  ///< By state and pass.
  std::unordered_map<std::uint64_t, Outcome> outcomes_;  ///< By state and the other words.
};

}  // namespace skerry::shrinking
