// LLVM's options are global. These classes make them hold for one pass, or for one function.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Support/CommandLine.h>

#include <optional>
#include <vector>

#include "shrink/recipe.hpp"

namespace skerry::shrinking {

/// Options that hold until this ends. One that is set already, as by the user, stays as it is.
class Settings {
 public:
  /// Takes the options among `words`.
  explicit Settings(Words words = {});
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;
  ~Settings();

  /// From `name=value`.
  void set(llvm::StringRef assignment);

 private:
  std::vector<llvm::cl::Option*> changed_;
};

bool omits(Words words, llvm::StringRef pass);

/// Steers the code generator by a recipe. It asks a gate before each pass that it can do without,
/// which is also the moment to change to the next function's options.
class Gate final : public llvm::OptPassGate {
 public:
  explicit Gate(Recipe recipe);

  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef subject) override;
  [[nodiscard]] bool isEnabled() const override { return true; }

 private:
  Recipe recipe_;
  Settings shared_;
  std::string function_;
  Words words_;
  std::optional<Settings> own_;
};

}  // namespace skerry::shrinking
