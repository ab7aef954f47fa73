#include "engine/founder.hpp"

#include <algorithm>
#include <tuple>

namespace skerry::detail {
namespace {

constexpr int first_costly_samples = 4;
constexpr int samples_for_slack = 31;

class Founder final : public Strategy {
 public:
  Founder(Setting& setting, std::span<const Start> starts, std::optional<int> samples)
      : setting_(setting), starts_(starts) {
    if (!samples) {
      return;
    }
    if (setting.rules.goals.equalities > 0) {
      samples_ = setting.costly ? first_costly_samples : samples_for_slack;
    } else if (starts.empty()) {
      samples_ = setting.costly ? first_costly_samples : *samples;
    }
    second_samples_ = setting.costly ? failures_to_give_up - samples_ : 0;
  }

  void ask(Brood& brood, u64 generation) override {
    const Space& space = setting_.space;
    const auto starts = starts_.first(generation == 0 ? starts_.size() : 0);
    const int retries = generation == 1 && setting_.starts.empty() ? second_samples_ : 0;
    const int samples = generation == 0 ? samples_ : retries;
    brood.resize(samples + static_cast<int>(starts.size()));
    Random random = setting_.random(0, generation, kernel::Purpose::stop);
    for (int i = 0; i < samples; ++i) {
      for (int k = 0; k < space.size(); ++k) {
        const double share = generation == 0 && i == 0 ? 0.5 : random.uniform();
        brood.genes[k][i] = std::min(space.lowers[k] + share * space.range(k), space.uppers[k]);
      }
    }
    brood.decode();
    for (int i = samples; const Start& start : starts) {
      brood.genes.set_column(i, space.encode(start.x));
      brood.values().set_column(i++, start.x);
    }
  }

  void tell(Brood& brood, u64 generation) override {
    const int samples = generation == 0 ? samples_ : brood.count;
    std::vector<double> violations(brood.violation(), brood.violation() + samples);
    std::erase(violations, -lost);
    if (!violations.empty() && setting_.rules.goals.equalities > 0) {
      std::ranges::sort(violations);
      setting_.rules.slack = violations[violations.size() / 4];
    }
    for (int i = setting_.costly ? 0 : samples; i < brood.count; ++i) {
      if (brood.strict_fitness()[i] > lost) {
        setting_.starts.push_back(brood.candidate(i));
      }
    }
    std::ranges::sort(setting_.starts, [](const Candidate& a, const Candidate& b) {
      return std::tie(b.fitness, a.genes) < std::tie(a.fitness, b.genes);
    });
  }

  [[nodiscard]] u64 epoch_cost() const override {
    return samples_ + second_samples_ + starts_.size();
  }

  void archive(Archive& archive) override {
    archive.each("starts", setting_.starts);
    archive("slack", setting_.rules.slack);
  }

 private:
  Setting& setting_;
  std::span<const Start> starts_;
  int samples_ = 0;
  int second_samples_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_founder(Setting& setting, std::span<const Start> starts,
                                       std::optional<int> samples) {
  return std::make_unique<Founder>(setting, starts, samples);
}

}  // namespace skerry::detail
