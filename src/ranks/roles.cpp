#include "ranks/roles.hpp"

#include <fmt/format.h>
#include <gnu/libc-version.h>

#include <numeric>

#include "cpu/isa.hpp"
#include "cuda/driver.hpp"
#include "optimize/checkpoint.hpp"
#include "ranks/farm.hpp"
#include "ranks/outposts.hpp"
#include "ranks/squadron.hpp"

namespace skerry::ranks {
namespace {

using namespace detail;

/// Something that must be the same on all ranks, if the result is not to depend on them.
struct Term {
  std::string_view name;
  std::string value;
  std::string_view remedy;
};

std::vector<Term> terms_of(const Berth& berth) {
  std::string problem = identity_of(berth.job.problem);
  if (berth.command != nullptr) {
    const Command& command = berth.command->command();
    problem =
        digest(fmt::format("{} {} {}", problem, command.timeout, fmt::join(command.outputs, " ")));
  }
  std::vector<Term> terms{
      {"release of skerry", SKERRY_VERSION, "install the same one on every machine"},
      {"problem's hash", problem, "give every machine the same problem file and tables"},
      {"instruction set", std::string(cpu::chosen_isa().name),
       "set SKERRY_ISA to one that all have, as in mpirun -x SKERRY_ISA=avx2"},
      {"glibc", gnu_get_libc_version(), "its maths may differ, so use the same on every machine"}};
  for (auto& [name, value] : settings_of(berth.job.options)) {
    terms.push_back({name, std::move(value), "give all ranks the same options"});
  }
  return terms;
}

OptimizeOptions for_this_rank(const Post& post, OptimizeOptions options) {
  cuda::Gpu::seat = post.wire().seat;
  options.threads = options.threads == 0 ? post.wire().cores : options.threads;
  options.stop.interrupt = &post.halted();
  return options;
}

class Leader final : public Fleet {
 public:
  Leader(Post& post, Job& job, CommandModel* command) : berth(post, job, command), hands_(berth) {
    Writer order;
    for (const Term& term : terms_of(berth)) {
      order(term.value);
    }
    job.run.start_up([&] {
      for (const std::string& answer :
           post.round(Kind::muster, std::vector(post.wire().ranks, order.bytes),
                      [&](auto) { return pack(job.run.workers()); })) {
        berth.threads.push_back(Reader(answer).next<int>());
      }
    });
    post.out_of_time = [&job] { return job.run.must_halt(); };
  }
  Leader(const Leader&) = delete;
  Leader& operator=(const Leader&) = delete;
  ~Leader() override { berth.post.out_of_time = nullptr; }

  [[nodiscard]] int threads() const override {
    return std::reduce(berth.threads.begin(), berth.threads.end());
  }
  bool evaluate(const Evaluator& evaluator, const Trials<double>& trials,
                std::span<char> done) override {
    return farm_out(berth, hands_, evaluator, trials, done);
  }
  std::unique_ptr<Outposts> settle(std::span<Isle> isles, const Evaluator& evaluator,
                                   u64 credit) override {
    return ranks::settle(berth, isles, evaluator, credit);
  }
  std::unique_ptr<GpuBackend> gpu_islands(const Search& search) override {
    return make_squadron(berth, search);
  }

  Berth berth;

 private:
  Hands hands_;
};

class Servant {
 public:
  Servant(Post& post, Errand errand)
      : file_(std::move(errand.file)),
        options_(for_this_rank(post, std::move(errand.options))),
        job_(file_.problem, untimed(options_)),
        berth_(post, job_, file_.command.get()) {}

  std::string answer(const Letter& order) {
    Reader reader(order.bytes);
    switch (order.kind) {
      case Kind::muster:
        return muster(reader);
      case Kind::settle:
        return outpost_.settle(reader);
      case Kind::spend:
        return outpost_.spend(reader);
      case Kind::fetch:
        return outpost_.fetch(reader);
      default:
        return vessel_.answer(reader);
    }
  }

  Hands& hands() { return hands_; }

 private:
  /// Only rank 0 has a clock.
  static const OptimizeOptions& untimed(OptimizeOptions& options) {
    options.stop.seconds.reset();
    return options;
  }

  std::string muster(Reader& order) const {
    for (const Term& term : terms_of(berth_)) {
      if (const auto theirs = order.next<std::string_view>(); theirs != term.value) {
        throw Error(fmt::format("its {} is {}, and rank 0's is {}; {}", term.name, term.value,
                                theirs, term.remedy));
      }
    }
    return pack(job_.run.workers());
  }

  ProblemFile file_;
  OptimizeOptions options_;
  Job job_;
  Berth berth_;
  Outpost outpost_{berth_};
  Vessel vessel_{berth_};
  Hands hands_{berth_};
};

}  // namespace

OptimizeResult lead(Post& post, const ProblemFile& file, OptimizeOptions options,
                    std::vector<std::uint64_t>& made) {
  options = for_this_rank(post, std::move(options));
  Job job(file.problem, options);
  Leader leader(post, job, file.command.get());
  job.fleet = &leader;
  OptimizeResult result = optimize(job);
  made.assign(leader.berth.made.begin() + 1, leader.berth.made.end());
  return result;
}

void serve(Post& post, const std::function<Errand()>& read) {
  Letter order = post.receive(true);
  if (order.kind == Kind::dismiss) {
    return;
  }
  std::optional<Servant> servant;
  post.answer([&] { return servant.emplace(post, read()).answer(order); });
  if (!servant) {
    post.receive(true);  // After a failure the next order is to go.
    return;
  }
  Hands& hands = servant->hands();
  while ((order = post.receive(hands.idle())).kind != Kind::dismiss) {
    if (order.kind == Kind::evaluate) {
      post.attempt([&] { hands.take(std::move(order.bytes)); });
      hands.wait_for_room();
    } else {
      post.answer([&] { return servant->answer(order); });
    }
  }
}

}  // namespace skerry::ranks
