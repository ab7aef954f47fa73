// A model that is the user's own code.
#pragma once

#include <concepts>
#include <ranges>
#include <type_traits>
#include <utility>

#include "../views.hpp"
#include "model.hpp"
#include "portable.hpp"

namespace skerry::detail {

[[noreturn]] void refuse_outputs(std::size_t given, int wanted);

template <class F>
class LambdaModel final : public Model {
 public:
  LambdaModel(F f, int size, int outputs) : f_(std::move(f)), size_(size), outputs_(outputs) {}

  bool evaluate(const Trials<double>& trials, const Run& /*run*/) const override {
    for (int i = 0; i < trials.count; ++i) {
      const auto given = f_(Point({trials.values + i, trials.stride}, size_));
      const kernel::Column<double> outputs{trials.outputs + i, trials.stride};
      if constexpr (std::ranges::range<decltype(given)>) {
        require_outputs(given.size());
        for (int j = 0; j < outputs_; ++j) {
          outputs[j] = static_cast<double>(given[j]);
        }
      } else {
        require_outputs(1);
        outputs[0] = static_cast<double>(given);
      }
    }
    return true;
  }

 private:
  void require_outputs(std::size_t given) const {
    if (std::cmp_not_equal(given, outputs_)) {
      refuse_outputs(given, outputs_);
    }
  }

  F f_;
  int size_;
  int outputs_;
};

}  // namespace skerry::detail
