#include "shrink/tester.hpp"

#include <fmt/core.h>

#include "io/files.hpp"
#include "io/numbers.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;
using End = io::Finished::End;

constexpr int baseline_runs = 3;
constexpr double seconds_for_a_baseline = 3600;
constexpr std::size_t bytes_quoted = 2000;
constexpr std::string_view placeholder = "{}";

/// A file in the place of the user's, for as long as this lasts. Theirs waits beside it, where it
/// survives even a `kill -9`.
class StandIn {
 public:
  StandIn(fs::path place, std::string_view bytes)
      : place_(std::move(place)), aside_(fs::path(place_) += ".before-test") {
    if (fs::exists(aside_)) {
      throw Error(
          fmt::format("{} is from before a test that was cut off; move it back to {}, or delete it",
                      aside_.string(), place_.filename().string()));
    }
    if (fs::exists(place_)) {
      fs::rename(place_, aside_);
    }
    try {
      io::write_file(place_, bytes);
    } catch (...) {
      restore();
      throw;
    }
  }
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { restore(); }

 private:
  void restore() const {
    std::error_code none;
    fs::remove(place_, none);
    fs::rename(aside_, place_, none);
  }

  fs::path place_;
  fs::path aside_;
};

bool succeeded(const io::Finished& finished) {
  return finished.end == End::exited && finished.code == 0;
}

std::string last_words(const io::Finished& finished) {
  const std::string_view words =
      io::trim(finished.errors.empty() ? finished.output : finished.errors);
  return words.empty()
             ? ""
             : ":\n" +
                   std::string(words.substr(words.size() - std::min(words.size(), bytes_quoted)));
}

}  // namespace

Tester::Tester(const ShrinkOptions& options, detail::Run& run, Scratch& scratch,
               std::string_view baseline)
    : run_(run), command_(options.test.value_or("")) {
  const bool named = command_.find(placeholder) != std::string::npos;
  // A build knows the lock file by one name only.
  const auto output = options.lock_file() ? options.lock_file() : options.object;
  place_ = output && (options.lock_file() || !named) ? fs::absolute(*output) : scratch.file(".o");
  if (fs::is_other(place_)) {
    throw Error(
        fmt::format("--test needs {{}} for the object, since {} is no file", place_.string()));
  }
  // The shell gets the name as a variable, so that it stays text.
  for (std::size_t at = 0; (at = command_.find(placeholder, at)) != std::string::npos;) {
    command_.replace(at, placeholder.size(), "\"$SKERRY_CANDIDATE\"");
  }

  std::vector<io::Finished> runs(baseline_runs);
  for (io::Finished& each : runs) {
    const double began = run.seconds();
    each = this->run(baseline, seconds_for_a_baseline, true);
    seconds_ = std::max(seconds_, run.seconds() - began);
  }
  const auto failed = std::ranges::find_if_not(runs, succeeded);
  if (failed != runs.end()) {
    throw Error(
        fmt::format("--test {} with plain -Oz, so it cannot judge a winner{}",
                    std::ranges::any_of(runs, succeeded) ? "varies: it sometimes fails" : "fails",
                    last_words(*failed)));
  }
  expected_ = runs.front().output;
  if (std::ranges::count(runs, expected_, &io::Finished::output) != baseline_runs) {
    throw Error(
        "--test varies: its output differs from run to run with plain -Oz. If its exit status is "
        "enough, send its output to /dev/null");
  }
  discerns_ = !passes("skerry is checking that the test fails on a broken file\n");
}

bool Tester::passes(std::string_view candidate) {
  const io::Finished finished = run(candidate, 5 + (10 * seconds_), false);
  return succeeded(finished) && finished.output == expected_;
}

io::Finished Tester::run(std::string_view candidate, double timeout, bool interruptible) {
  const StandIn stand_in(place_, candidate);
  const Arguments words{"env", "SKERRY_CANDIDATE=" + place_.string(), "sh", "-c", command_};
  return io::run_process(words, fs::current_path(), "", timeout,
                         [&] { return interruptible && run_.must_halt(); });
}

}  // namespace skerry::shrinking
