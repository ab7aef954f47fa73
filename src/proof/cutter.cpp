#include "proof/cutter.hpp"

#include <utility>

namespace skerry::proof {

Cutter::Cutter(std::span<const Step> steps)
    : steps_(steps), spans_(steps.size()), places_(steps.size()) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Step step = steps[i];
    spans_[i] = step.gate == Gate::variable ? point(step.a) : nothing();
    step.each_operand([&](int operand) { spans_[i] = hull(spans_[i], spans_[operand]); });
  }
}

Tape Cutter::cut(const Aim& aim, int first, int width) {
  own_ = {static_cast<double>(first), first + width - 1.0};
  tape_ = {{}, {aim}};
  ++turn_;
  tape_.aims.front().each_step([&](int& step) { step = place(step); });
  return std::move(tape_);
}

/// With a stack of its own, as a long sum is deep.
void Cutter::explore(int root) {
  for (stack_ = {root}; !stack_.empty();) {
    const int id = stack_.back();
    const std::size_t before = stack_.size();
    bool varies = false;
    if (Step step = steps_[id]; !meet(spans_[id], own_).empty()) {
      varies = step.is_leaf();
      step.each_operand([&](int operand) {
        if (places_[operand].turn != turn_) {
          stack_.push_back(operand);
        }
        varies |= places_[operand].varies;
      });
    }
    if (stack_.size() == before) {
      stack_.pop_back();
      if (places_[id].turn != turn_) {
        places_[id] = {turn_, varies, varies ? copy(steps_[id]) : -1};
      }
    }
  }
}

int Cutter::copy(Step step) {
  step.a -= step.is_leaf() ? static_cast<int>(own_.lo) : 0;
  step.each_operand([&](int& operand) { operand = place(operand); });
  tape_.steps.push_back(step);
  return static_cast<int>(tape_.steps.size()) - 1;
}

int Cutter::place(int id) {
  if (places_[id].turn != turn_) {
    explore(id);
  }
  if (places_[id].step < 0) {
    places_[id].step = static_cast<int>(tape_.steps.size());
    tape_.steps.push_back({.a = id});
  }
  return places_[id].step;
}

}  // namespace skerry::proof
