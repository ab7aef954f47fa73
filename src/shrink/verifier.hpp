// Nothing that the search says is trusted. Its recipes are built by clang, in fresh processes.
#pragma once

#include "shrink/lock.hpp"
#include "shrink/search.hpp"
#include "shrink/tester.hpp"

namespace skerry::shrinking {

struct Winner {
  Recipe recipe{};        ///< Empty for plain -Oz.
  std::int64_t size = 0;  ///< By the objective.
  Build object{};
};

class Verifier {
 public:
  /// Tries the test, if there is one, on the baseline.
  Verifier(const ShrinkOptions& options, const std::vector<Unit>& units, detail::Run& run,
           Builder& builder, Crew& crew, std::vector<std::string>& notes);

  [[nodiscard]] bool tested() const { return tester_ && tester_->discerns(); }
  /// A guess at the time that `winners` will take.
  [[nodiscard]] double seconds() const;

  /// For each unit, the first recipe that replays, beats -Oz and passes the test.
  std::vector<Winner> winners(const Findings& findings);

  /// They lack their objects unless `makes_objects`.
  [[nodiscard]] const std::vector<Winner>& baselines() const { return baselines_; }
  [[nodiscard]] bool makes_objects() const;

  [[nodiscard]] std::string lock_of(const std::vector<Winner>& winners) const;
  [[nodiscard]] static std::string object_of(const std::vector<Winner>& winners);

 private:
  std::vector<std::optional<Winner>> replay(const std::vector<const Recipe*>& recipes);
  [[nodiscard]] std::string product_of(const std::vector<Winner>& winners) const;

  const ShrinkOptions& options_;
  const std::vector<Unit>& units_;
  Builder& builder_;
  Crew& crew_;
  std::vector<std::string>& notes_;
  std::vector<Winner> baselines_;
  std::vector<Locked> earlier_;
  std::optional<Tester> tester_;
};

}  // namespace skerry::shrinking
