#include "shrink/lock.hpp"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/toml.hpp"
#include "shrink/lore.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;
constexpr std::size_t max_bytes = std::size_t{64} << 20;
constexpr std::size_t max_words = 10'000;

/// A string of JSON is one of TOML, but for the delete character.
std::string quoted(const std::string& text) {
  std::string json = nlohmann::json(text).dump();
  for (std::size_t at = 0; (at = json.find('\x7f', at)) != std::string::npos;) {
    json.replace(at, 1, "\\u007f");
  }
  return json;
}

std::string quoted(const Order& order) { return fmt::format("\"{}\"", fmt::join(order, " ")); }

std::string list_line(std::string_view key, const std::set<std::string>& names) {
  Order all;
  std::ranges::transform(names, std::back_inserter(all), [](auto& name) { return quoted(name); });
  return all.empty() ? "" : fmt::format("{} = [{}]\n", key, fmt::join(all, ", "));
}

Order commonest(const std::vector<Locked>& entries, Order Recipe::* part) {
  std::map<Order, int> counts{{{}, 0}};
  for (const Locked& entry : entries) {
    ++counts[entry.recipe.*part];
  }
  return std::ranges::max_element(counts, {}, [](auto& count) { return count.second; })->first;
}

std::string order_line(std::string_view key, const Order& order, const Order& implied) {
  return order == implied ? "" : fmt::format("{} = {}\n", key, quoted(order));
}

class Reader {
 public:
  explicit Reader(const fs::path& path) : file_(path.string(), io::read_file(path, max_bytes)) {}

  [[nodiscard]] std::vector<Locked> entries() const {
    const toml::table& root = file_.root();
    const toml::node& format = need(root, "format");
    if (const std::int64_t version = whole(format); version != format_version) {
      file_.fail(format.source(), fmt::format("this skerry reads format {}, and not {}; upgrade it",
                                              format_version, version));
    }
    file_.allow_keys(root, {"format", "module", "usual", "file"});
    std::vector<Locked> all;
    for (const toml::node* node : io::TomlFile::one_or_many(root.get("file"))) {
      all.push_back(entry(file_.table(*node, "a [[file]] table")));
    }
    return all;
  }

 private:
  [[nodiscard]] Locked entry(const toml::table& table) const {
    file_.allow_keys(table, {"source", "object", "target", "level", "baseline_bytes", "bytes",
                             "code", "module", "usual", "inline", "no_inline", "functions"});
    Locked entry{text(need(table, "source")),
                 text(need(table, "object")),
                 text(need(table, "target")),
                 text(need(table, "level")),
                 whole(need(table, "baseline_bytes")),
                 whole(need(table, "bytes")),
                 hash(need(table, "code")),
                 {order_for(table, "module"), names(table.get("inline")),
                  names(table.get("no_inline")), order_for(table, "usual")}};
    if (const toml::node* functions = table.get("functions")) {
      for (const auto& [name, words] : file_.table(*functions, "a table of functions")) {
        entry.recipe.functions[std::string(name.str())] = order(&words);
      }
    }
    return entry;
  }

  [[nodiscard]] const toml::node& need(const toml::table& table, std::string_view key) const {
    if (!table.contains(key)) {
      file_.fail(table.source(), fmt::format("'{}' is missing; run skerry shrink again", key));
    }
    return *table.get(key);
  }

  [[nodiscard]] std::string text(const toml::node& node) const {
    return std::string(file_.string(node, "text in quotes"));
  }

  [[nodiscard]] std::int64_t whole(const toml::node& node) const {
    if (!node.is_integer()) {
      file_.fail(node.source(), "expected a whole number");
    }
    return node.as_integer()->get();
  }

  [[nodiscard]] std::uint64_t hash(const toml::node& node) const {
    const std::string digits = text(node);
    const char* end = digits.data() + digits.size();
    std::uint64_t value = 0;
    if (const auto read = std::from_chars(digits.data(), end, value, 16);
        read.ec != std::errc() || read.ptr != end) {
      file_.fail(node.source(), "expected 16 hexadecimal digits");
    }
    return value;
  }

  [[nodiscard]] std::set<std::string> names(const toml::node* node) const {
    std::set<std::string> all;
    for (const toml::node* name : io::TomlFile::one_or_many(node)) {
      all.insert(text(*name));
    }
    return all;
  }

  /// A file's own, or else the one that all share.
  [[nodiscard]] Order order_for(const toml::table& table, std::string_view key) const {
    return order(table.contains(key) ? table.get(key) : file_.root().get(key));
  }

  /// Only the search's own words pass, since LLVM has options that write files and load code.
  [[nodiscard]] Order order(const toml::node* node) const {
    if (node == nullptr) {
      return {};
    }
    Order words = split_words(text(*node));
    if (words.size() > max_words) {
      file_.fail(node->source(),
                 fmt::format("an order is longer than the limit of {} words", max_words));
    }
    if (const auto unknown = std::ranges::find_if_not(words, is_known); unknown != words.end()) {
      file_.fail(node->source(), fmt::format("'{}' is no pass or option that skerry uses",
                                             io::printable(*unknown)));
    }
    return words;
  }

  io::TomlFile file_;
};

}  // namespace

std::string lock_text(const std::vector<Locked>& entries) {
  std::string text = fmt::format(
      "# Written by `skerry shrink`, for `skerry launch`.\nformat = {}\n", format_version);
  const Order module = commonest(entries, &Recipe::module);
  const Order usual = commonest(entries, &Recipe::usual);
  text += order_line("module", module, {}) + order_line("usual", usual, {});
  for (const auto& [source, object, target, level, baseline_bytes, bytes, fingerprint, recipe] :
       entries) {
    text += fmt::format(
        "\n[[file]]\nsource = {}\nobject = {}\ntarget = {}\nlevel = {}\nbaseline_bytes = {}\nbytes "
        "= {}\n"
        "code = \"{:016x}\"\n",
        quoted(source), quoted(object), quoted(target), quoted(level), baseline_bytes, bytes,
        fingerprint);
    text += order_line("module", recipe.module, module) + order_line("usual", recipe.usual, usual);
    text += list_line("inline", recipe.inlined) + list_line("no_inline", recipe.not_inlined);
    text += recipe.functions.empty() ? "" : "\n[file.functions]\n";
    for (const auto& [name, order] : recipe.functions) {
      text += fmt::format("{} = {}\n", quoted(name), quoted(order));
    }
  }
  return text;
}

std::vector<Locked> read_lock(const fs::path& path) { return Reader(path).entries(); }

std::string name_in_lock(const fs::path& source, const fs::path& lock) {
  return fs::relative(source, fs::absolute(lock).parent_path());
}

}  // namespace skerry::shrinking
