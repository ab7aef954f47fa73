#include "shrink/command.hpp"

#include <unistd.h>

#include <ranges>
#include <utility>

#include "io/files.hpp"
#include "shrink/worker.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;
using Names = std::initializer_list<std::string_view>;

constexpr int max_response_depth = 4;
constexpr std::size_t max_response_bytes = std::size_t{4} << 20;
constexpr std::size_t max_arguments = 100'000;

bool is_one_of(std::string_view word, Names names) {
  return std::ranges::find(names, word) != names.end();
}

bool starts_with_one_of(std::string_view word, Names starts) {
  return std::ranges::any_of(starts, [&](auto start) { return word.starts_with(start); });
}

/// Only those matter whose value might be taken for a source or a flag.
bool takes_a_value(std::string_view flag) {
  return is_one_of(flag, {"-include", "-imacros", "-include-pch", "-D", "-U", "-I", "-Xclang",
                          "-mllvm", "-Xpreprocessor", "-Xassembler", "-Xlinker", "-x"});
}

void expand(Words words, const fs::path& folder, int depth, Arguments& all) {
  for (const std::string& word : words) {
    std::error_code missing;
    if (!word.starts_with('@') || !fs::is_regular_file(folder / word.substr(1), missing)) {
      all.push_back(word);
    } else if (depth == max_response_depth || all.size() > max_arguments) {
      throw Error(word + " holds too many arguments, or response files too deep within each other");
    } else {
      const std::string text = io::read_file(folder / word.substr(1), max_response_bytes);
      expand(split_arguments(text), folder, depth + 1, all);
    }
  }
}

/// What the launcher adds, which a record of a build through it would show.
bool is_ours(std::string_view flag) {
  return flag.starts_with("-fpass-plugin=") && flag.ends_with("/libskerry_clang.so");
}

}  // namespace

Arguments split_arguments(std::string_view line) {
  Arguments words;
  char quote = 0;
  bool within = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote == 0 && std::string_view(" \t\r\n").find(c) != std::string_view::npos) {
      within = false;
      continue;
    }
    if (!std::exchange(within, true)) {
      words.emplace_back();
    }
    const bool escapes =
        c == '\\' && at + 1 < line.size() &&
        (quote == 0 ||
         (quote == '"' && std::string_view("\"\\$`").find(line[at + 1]) != std::string_view::npos));
    if (escapes) {
      words.back() += line[++at];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) {
    throw Error("a quote in the command is not closed");
  }
  return words;
}

Command Command::parse(Words words, fs::path folder) {
  Arguments arguments;
  expand(words.subspan(1), folder, 0, arguments);
  Command command{std::move(folder), words.front()};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const bool has_next = i + 1 < arguments.size();
    if (word == "-o" && has_next) {
      command.object = arguments[++i];
    } else if (is_one_of(word, {"-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"})) {
      ++i;
    } else if (takes_a_value(word) && has_next) {
      command.flags.insert(command.flags.end(), {word, arguments[++i]});
    } else if (word.starts_with("-o")) {
      command.object = word.substr(2);
    } else if (word == "-c") {
      command.compiles = true;
    } else if (is_one_of(word, {"-E", "-S", "-M", "-MM", "-fsyntax-only", "-###"})) {
      command.stops_sooner = true;
    } else if (!word.starts_with('-') && (is_source(word) || is_ir(word))) {
      command.sources.push_back(word);
    } else if (word != "--" && !is_ours(word) && !starts_with_one_of(word, {"-M", "-Wp,-M"})) {
      command.flags.push_back(word);
    }
  }
  // Precompiling a header makes no object either.
  command.stops_sooner |= std::ranges::any_of(command.flags, [](const std::string& flag) {
    return flag == "-emit-pch" || flag == "--precompile" || flag.ends_with("c-header") ||
           flag.ends_with("c++-header");
  });
  command.compiles = command.compiles && !command.stops_sooner;
  return command;
}

bool Command::has(std::string_view flag) const {
  return std::ranges::find(flags, flag) != flags.end();
}

std::optional<bool> Command::wants(std::string_view name) const {
  std::optional<bool> wanted;
  for (const std::string& flag : flags) {
    if (flag == "-f" + std::string(name) || flag == "-fno-" + std::string(name)) {
      wanted = !flag.starts_with("-fno-");
    }
  }
  return wanted;
}

std::string Command::level() const {
  std::string last;
  for (const std::string& flag : flags) {
    last = flag.starts_with("-O") ? flag : last;
  }
  return last;
}

Arguments Command::flags_for(const Recipe& recipe) const {
  Arguments more{"-Oz"};
  if (level() == "-Ofast" && wants("fast-math").value_or(true)) {
    more.emplace_back("-ffast-math");
  }
  if (!recipe.module.empty()) {
    more.insert(more.end(),
                {"-fno-crash-diagnostics", "-fpass-plugin=" + Toolchain::get().plugin.string()});
  }
  return more;
}

std::optional<std::string> Command::obstacle() const {
  const auto found = std::ranges::find_if(flags, [&](const std::string& flag) {
    return starts_with_one_of(
               flag,
               {"-fsanitize=", "-fsanitize-coverage", "-fprofile-", "-fcs-profile", "-fxray-i",
                "-fauto-profile", "-fmemory-profile", "--coverage", "-ftest-coverage",
                "-fpass-plugin", "-fembed-bitcode", "-save-temps", "-emit-llvm"}) ||
           (flag.starts_with("-flto") && wants("lto").value_or(true));
  });
  return found == flags.end() ? std::nullopt : std::optional(*found);
}

bool is_source(const fs::path& file) {
  return is_one_of(file.extension().native(),
                   {".c", ".i", ".C", ".cc", ".cp", ".cpp", ".CPP", ".cxx", ".c++", ".ii"});
}

bool is_ir(const fs::path& file) { return is_one_of(file.extension().native(), {".bc", ".ll"}); }

bool is_our_clang(const std::string& compiler, const fs::path& folder) {
  std::error_code missing;
  if (compiler.find('/') != std::string::npos) {
    return fs::equivalent(folder / compiler, Toolchain::get().clang, missing);
  }
  const char* path = std::getenv("PATH");
  for (const auto place : std::views::split(std::string_view(path != nullptr ? path : ""), ':')) {
    const fs::path file = folder / fs::path(place.begin(), place.end()) / compiler;
    if (access(file.c_str(), X_OK) == 0) {
      return fs::equivalent(file, Toolchain::get().clang, missing);
    }
  }
  return false;
}

std::string our_clang() { return "skerry's passes need " + Toolchain::get().clang.string(); }

}  // namespace skerry::shrinking
