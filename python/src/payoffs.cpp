#include "payoffs.hpp"

#include <algorithm>

namespace skerry::python {
namespace {

using detail::Batch;

class FunctionPayoffs final : public detail::Payoffs {
 public:
  FunctionPayoffs(std::vector<GameBuilder::Part> parts, std::vector<int> offsets)
      : parts_(std::move(parts)), offsets_(std::move(offsets)) {
    for (const GameBuilder::Part& part : parts_) {
      for (int member = 0; member < std::max(1, part.members); ++member) {
        players_.push_back({&part, part.members > 0 ? std::optional(member) : std::nullopt});
      }
    }
  }

  void score(const Batch<double>& batch) const override {
    const auto [part, member] = players_[batch.scene.island.kingdom];
    evaluate(*part->payoff, batch, member, 0);
  }

  void amounts(const Batch<double>& batch) const override {
    const auto [part, member] = players_[batch.scene.island.kingdom];
    evaluate(*part->shared, batch, std::nullopt, 0);
    evaluate(*part->own, batch, member, part->shared->outputs());
  }

 private:
  struct Player {
    const GameBuilder::Part* part;
    std::optional<int> member;
  };

  void evaluate(const Functions& functions, const Batch<double>& batch, std::optional<int> member,
                std::ptrdiff_t row) const {
    if (functions.outputs() == 0 || batch.count == 0) {
      return;
    }
    const int player = batch.scene.island.kingdom;
    std::vector<char> done(batch.count);
    functions.evaluate(
        {batch.genes, batch.stride, batch.count, offsets_[player + 1] - offsets_[player],
         std::span(batch.scene.profile, offsets_.back()), offsets_[player], member},
        batch.fitness + row * batch.stride, done, nullptr);
  }

  std::vector<GameBuilder::Part> parts_;
  std::vector<int> offsets_;
  std::vector<Player> players_;
};

}  // namespace

void GameBuilder::add_role(std::string name, const detail::ProblemFile& variables, int members,
                           bool minimizes, const Functions& payoff, const Functions& shared,
                           const Functions& own, const std::vector<std::pair<bool, int>>& limits) {
  Role& role = roles_.emplace_back(Role{std::move(name), 0, members, minimizes, {}});
  for (const Variable& variable : variables.problem.variables()) {
    role.variables.push_back({variable});
  }
  Part& part = parts_.emplace_back(Part{members, &payoff, &shared, &own, {}});
  for (const auto& [equality, source] : limits) {
    part.limits.push_back({equality, source});
  }
}

Game GameBuilder::build(std::vector<std::string> constraints, bool costly) const {
  const bool constrained = !constraints.empty();
  return {roles_, std::move(constraints), [&](detail::Rulebook& rules) {
            rules.payoffs = std::make_shared<FunctionPayoffs>(parts_, rules.box.offsets);
            rules.costly = costly;
            rules.shared = parts_.front().shared->outputs();
            for (const Part& part : std::span(parts_).first(constrained ? parts_.size() : 0)) {
              rules.limits.insert(rules.limits.end(), std::max(1, part.members), part.limits);
            }
          }};
}

}  // namespace skerry::python
