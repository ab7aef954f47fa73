#include "shrink/llvm/settings.hpp"

#include <llvm/ADT/StringExtras.h>

#include "skerry/error.hpp"

namespace skerry::shrinking {

Settings::Settings(Words words) {
  for (const llvm::StringRef word : words) {
    if (kind_of(word) == Kind::option) {
      set(word.drop_front());
    }
  }
}

Settings::~Settings() {
  for (llvm::cl::Option* option : changed_) {
    option->reset();
  }
}

void Settings::set(llvm::StringRef assignment) {
  const auto [name, value] = assignment.split('=');
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name);
  if (option != nullptr && option->getNumOccurrences() > 0) {
    return;
  }
  if (option == nullptr || changed_.emplace_back(option)->addOccurrence(0, name, value)) {
    throw Error("this LLVM has no option " + assignment.str());
  }
}

bool omits(Words words, llvm::StringRef pass) {
  // The code generator's passes have titles, which a word gives in lower case and with hyphens.
  const auto alike = [](char ours, char theirs) {
    return ours == (llvm::isAlnum(theirs) ? llvm::toLower(theirs) : '-');
  };
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == pass.size() + 1 && kind_of(word) == Kind::omission &&
           std::ranges::equal(word.substr(1), pass, alike);
  });
}

Gate::Gate(Recipe recipe) : recipe_(std::move(recipe)), shared_(recipe_.back()) {}

bool Gate::shouldRunPass(llvm::StringRef pass, llvm::StringRef subject) {
  // A loop does not say whose it is, so functions run this pass in their own orders.
  if (pass == "Loop Strength Reduction") {
    return !recipe_.has_turn();
  }
  if (!subject.consume_front("function (") || !subject.consume_back(")")) {
    return true;
  }
  if (!own_ || subject != function_) {
    function_ = subject;
    words_ = recipe_.order_of(function_);
    own_.emplace(words_);
  }
  return !omits(words_, pass);
}

}  // namespace skerry::shrinking
