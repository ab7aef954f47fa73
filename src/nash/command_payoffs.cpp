#include "nash/command_payoffs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <limits>
#include <map>
#include <mutex>

#include "engine/brood.hpp"
#include "io/point_json.hpp"
#include "io/reply.hpp"
#include "io/source.hpp"
#include "skerry/detail/run.hpp"
#include "skerry/error.hpp"

namespace skerry::games {
namespace {

using detail::Batch;
using Numbers = std::vector<double>;

constexpr double nanoseconds_per_run = 1e7;
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// One run of the command serves every player, and only the first is made twice.
struct Memory {
  std::mutex mutex;
  std::map<std::string, std::shared_future<Numbers>> replies;  ///< By the command's input.
  std::string failed;  ///< The least failing input, whichever thread came first.
  std::string failure;
  std::atomic<std::uint64_t> calls = 0;
  std::atomic<bool> repeated = false;
};

class CommandPayoffs final : public detail::Payoffs {
 public:
  explicit CommandPayoffs(CommandGame game)
      : game_(std::make_shared<const CommandGame>(std::move(game))), formulas_(*game_->formulas) {}

  void score(const Batch<double>& batch) const override {
    const std::vector<Numbers> replies = ask_all(batch, draw_.count);
    const detail::Rows out(1, batch.count);
    std::fill_n(batch.fitness, batch.count, 0);
    for (int sample = 0; sample < draw_.count; ++sample) {
      const auto these =
          std::span(replies).subspan(std::size_t{1} * sample * batch.count, batch.count);
      const detail::Rows in = with_outputs(batch, these);
      formulas_.score({batch.scene, in[0], in.stride(), batch.count, out[0]});
      for (int i = 0; i < batch.count; ++i) {
        batch.fitness[i] += std::isnan(these[i].front()) ? undefined : out[0][i] / draw_.count;
      }
    }
  }

  void amounts(const Batch<double>& batch) const override {
    if (game_->constraints_use_outputs) {
      const detail::Rows in = with_outputs(batch, ask_all(batch, 1));
      formulas_.amounts({batch.scene, in[0], in.stride(), batch.count, batch.fitness});
    } else {
      formulas_.amounts(batch);
    }
  }

  [[nodiscard]] std::size_t context_size() const override { return formulas_.context_size(); }
  void prepare(int kingdom, const double* profile, double* context) const override {
    formulas_.prepare(kingdom, profile, context);
  }
  void prepare_all(const double* profile, double* context, detail::Run& run) const override {
    formulas_.prepare_all(profile, context, run);
  }
  [[nodiscard]] double nanoseconds() const override { return nanoseconds_per_run * draw_.count; }

  [[nodiscard]] std::shared_ptr<const Payoffs> for_run(detail::Run& run,
                                                       const detail::Draw& draw) const override {
    const auto copy = std::make_shared<CommandPayoffs>(*this);
    copy->run_ = &run;
    copy->draw_ = game_->noisy ? draw : detail::Draw{};
    copy->memory_ = run_ != nullptr ? memory_ : std::make_shared<Memory>();
    return copy;
  }
  [[nodiscard]] std::optional<std::uint64_t> calls() const override { return memory_->calls; }
  [[nodiscard]] std::string failure() const override {
    const std::scoped_lock lock(memory_->mutex);
    return memory_->failure;
  }

 private:
  [[nodiscard]] int width(const Batch<double>& batch) const {
    const int player = batch.scene.island.kingdom;
    return game_->offsets[player + 1] - game_->offsets[player];
  }

  /// With the batch's stride, so that results can go straight to its rows.
  [[nodiscard]] detail::Rows with_outputs(const Batch<double>& batch,
                                          std::span<const Numbers> replies) const {
    const auto outputs = static_cast<int>(game_->command.outputs.size());
    detail::Rows rows(game_->first_output + outputs, batch.stride);
    std::copy_n(batch.genes, width(batch) * batch.stride, rows[0]);
    for (int i = 0; i < batch.count; ++i) {
      for (int j = 0; j < outputs; ++j) {
        rows[game_->first_output + j][i] = replies[i][j];
      }
    }
    return rows;
  }

  [[nodiscard]] std::string input_of(const Batch<double>& batch, int i, int sample) const {
    Numbers profile(batch.scene.profile, batch.scene.profile + game_->offsets.back());
    for (int k = 0; k < width(batch); ++k) {
      profile[game_->offsets[batch.scene.island.kingdom] + k] =
          kernel::Column<const double>{batch.genes + i, batch.stride}[k];
    }
    std::string json;
    for (const Role& role : game_->roles) {
      for (const Role::Variable& variable : role.variables) {
        std::string values;
        for (int member = 0; member < std::max(1, role.members); ++member) {
          const int first = game_->offsets[role.first + member] + variable.offset;
          values += (member > 0 ? "," : "") +
                    io::values_as_json(variable, std::span(profile).subspan(first));
        }
        json += fmt::format(fmt::runtime(role.members > 0 ? "{}:[{}]," : "{}:{},"),
                            io::json_string(variable.name), values);
      }
    }
    if (game_->noisy) {
      // 31 bits, which every language's generator takes.
      json += fmt::format(R"("seed":{},)", Random({draw_.key}, sample)() >> 1);
    }
    json.back() = '}';
    return '{' + json;
  }

  /// Noise that no seed controls would pass for gains, and no search would end.
  void require_repeatable(const std::string& input, const Numbers& first) const {
    const auto again = io::ask(game_->command, input, *run_);
    memory_->calls += again ? 1 : 0;
    for (std::size_t j = 0; again && j < first.size(); ++j) {
      if (std::abs(again->numbers[j] - first[j]) > 1e-6 * std::abs(first[j])) {
        throw Error(fmt::format(
            "the command gave {} = {} and then {} for the same input; {}",
            io::printable(game_->command.outputs[j]), first[j], again->numbers[j],
            game_->noisy
                ? "it must draw all its random numbers from the seed"
                : "if it is random, set noisy = true and draw from the seed that it is given"));
      }
    }
  }

  [[nodiscard]] Numbers ask(const std::string& input) const {
    std::promise<Numbers> promise;
    std::unique_lock lock(memory_->mutex);
    const auto [entry, fresh] = memory_->replies.try_emplace(input, promise.get_future());
    const std::shared_future<Numbers> numbers = entry->second;
    lock.unlock();
    if (fresh) {
      const auto reply = io::ask(game_->command, input, *run_);
      promise.set_value(reply ? reply->numbers : Numbers(game_->command.outputs.size(), undefined));
      lock.lock();
      memory_->calls += reply ? 1 : 0;
      if (reply && !reply->failure.empty() &&
          (memory_->failure.empty() || input < memory_->failed)) {
        memory_->failed = input;
        memory_->failure = reply->failure;
      }
      lock.unlock();
      if (reply && reply->failure.empty() && !memory_->repeated.exchange(true)) {
        require_repeatable(input, reply->numbers);
      }
    }
    return numbers.get();
  }

  /// For each sample, and within that each candidate.
  [[nodiscard]] std::vector<Numbers> ask_all(const Batch<double>& batch, int samples) const {
    std::vector<Numbers> replies(static_cast<std::size_t>(samples) * batch.count);
    run_->parallel(replies.size(), nanoseconds_per_run,
                   [&](std::size_t begin, std::size_t end, int /*worker*/) {
                     for (auto j = static_cast<int>(begin); j < static_cast<int>(end); ++j) {
                       replies[j] = ask(input_of(batch, j % batch.count, j / batch.count));
                     }
                   });
    return replies;
  }

  std::shared_ptr<const CommandGame> game_;
  const detail::Payoffs& formulas_;
  detail::Run* run_ = nullptr;
  detail::Draw draw_;
  std::shared_ptr<Memory> memory_ = std::make_shared<Memory>();
};

}  // namespace

std::shared_ptr<const detail::Payoffs> payoffs_of(CommandGame game) {
  return std::make_shared<CommandPayoffs>(std::move(game));
}

}  // namespace skerry::games
