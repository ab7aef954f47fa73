// Payoff matrices in a TOML game file.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "finite/readers.hpp"
#include "io/numbers.hpp"
#include "io/toml.hpp"

namespace skerry::finite {
namespace {

bool has_matrices(const toml::table& root) {
  if (const auto* players = root.get_as<toml::table>("players")) {
    for (const auto& [name, node] : *players) {
      const toml::table* player = node.as_table();
      if (player != nullptr && !player->contains("variables") &&
          (player->contains("payoffs") || player->contains("strategies"))) {
        return true;
      }
    }
  }
  return root.contains("zero_sum") || root.contains("payoffs");
}

class Reader {
 public:
  explicit Reader(const io::TomlFile& file) : file_(file) {}

  Description read() {
    const toml::table& root = file_.root();
    file_.refuse_keys(root, {"payoffs"},
                      "put each player's under [players.NAME], or write zero_sum = [[...], [...]]");
    file_.allow_keys(root, {"title", "zero_sum", "players"});
    const toml::node* title = root.get("title");
    const toml::node* zero_sum = root.get("zero_sum");
    read_players(zero_sum);

    const toml::node& first = zero_sum != nullptr ? *zero_sum : *matrices_.front();
    measure(first);
    Payoffs payoffs(sizes_);
    if (zero_sum != nullptr) {
      fill(payoffs, first, 0, 0);
      payoffs.oppose();
    }
    for (std::size_t player = 0; player < matrices_.size(); ++player) {
      fill(payoffs, *matrices_[player], 0, player * strides_.back());
    }
    std::vector<std::vector<std::string>> strategies;
    strategies.reserve(names_.size());
    for (std::size_t player = 0; player < names_.size(); ++player) {
      strategies.push_back(read_strategies(player));
    }
    return {std::string(title != nullptr ? file_.string(*title, "a title in quotes") : ""), names_,
            std::move(strategies), std::move(payoffs)};
  }

 private:
  void read_players(const toml::node* zero_sum) {
    constexpr std::string_view a_player = "a table for each player, headed like [players.row]";
    const toml::node* players = file_.root().get("players");
    if (players == nullptr) {
      names_ = {"row", "column"};
      lists_.resize(2);
      return;
    }
    for (const auto [key, value] : io::TomlFile::entries(file_.table(*players, a_player))) {
      const toml::table& player = file_.table(*value, a_player);
      file_.allow_keys(player, {"payoffs", "strategies"});
      names_.emplace_back(key->str());
      lists_.push_back(player.get("strategies"));
      if (zero_sum != nullptr) {
        file_.refuse_keys(player, {"payoffs"}, "zero_sum gives both players' payoffs");
      } else if (const toml::node* matrix = player.get("payoffs")) {
        matrices_.push_back(matrix);
      } else {
        file_.fail(key->source(),
                   fmt::format("{} has no payoffs; add payoffs = [[...], [...]]", key->str()));
      }
    }
    if (zero_sum != nullptr && names_.size() != 2) {
      file_.fail(players->source(),
                 fmt::format("zero_sum is for two players, and this names {}", names_.size()));
    }
  }

  /// Takes the sizes from the first list at each level.
  void measure(const toml::node& matrix) {
    const toml::node* node = &matrix;
    while (sizes_.size() < names_.size()) {
      const toml::array* list = node->as_array();
      if (list == nullptr || list->empty()) {
        file_.fail(node->source(),
                   fmt::format("expected a list with an entry for each strategy of {}: payoffs "
                               "have a level of lists for each player, as in [[3, 0], [5, 1]]",
                               names_[sizes_.size()]));
      }
      sizes_.push_back(static_cast<int>(list->size()));
      node = list->get(0);
    }
    file_.at(matrix, [&] { Payoffs::count(sizes_); });
    strides_ = strides_of(sizes_);
  }

  void fill(Payoffs& payoffs, const toml::node& node, std::size_t level, std::size_t index) const {
    if (level == sizes_.size()) {
      payoffs.set(index, file_.at(node, [&] { return value_of(payoffs, node); }));
      return;
    }
    const toml::array* list = node.as_array();
    if (list == nullptr || std::ssize(*list) != sizes_[level]) {
      file_.fail(node.source(),
                 fmt::format("expected a list of {}, with an entry for each strategy of {}",
                             sizes_[level], names_[level]));
    }
    for (const toml::node& entry : *list) {
      fill(payoffs, entry, level + 1, index);
      index += strides_[level];
    }
  }

  [[nodiscard]] Payoffs::Value value_of(Payoffs& payoffs, const toml::node& node) const {
    if (const auto* number = node.as_floating_point()) {
      return Payoffs::keep(number->get());
    }
    if (node.is_array()) {
      throw Error(
          fmt::format("expected a number, as payoffs have a level of lists for each of the "
                      "{} players, and each player has its own [players.NAME] and payoffs",
                      sizes_.size()));
    }
    const std::string text =
        node.is_integer() ? std::to_string(node.as_integer()->get()) : node.value_or(std::string());
    const auto numeral = scan_numeral(io::trim(text));
    if (!numeral || numeral->length != io::trim(text).size()) {
      throw Error(R"(expected a number, such as 3, -0.5 or "2/3")");
    }
    return payoffs.keep(*numeral);
  }

  [[nodiscard]] std::vector<std::string> read_strategies(std::size_t player) const {
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const toml::node* entry : io::TomlFile::one_or_many(lists_[player])) {
      names.push_back(entry->is_number() ? fmt::format("{}", entry->value_or(0.0))
                                         : std::string(file_.string(*entry, "a name in quotes")));
      if (!seen.insert(names.back()).second) {
        file_.fail(entry->source(), fmt::format("{} has this strategy twice", names_[player]));
      }
    }
    if (lists_[player] != nullptr && std::ssize(names) != sizes_[player]) {
      file_.fail(lists_[player]->source(),
                 fmt::format("this names {} strategies, but the payoffs give {} {}", names.size(),
                             names_[player], sizes_[player]));
    }
    return names;
  }

  const io::TomlFile& file_;
  std::vector<std::string> names_;
  std::vector<const toml::node*> lists_;
  std::vector<const toml::node*> matrices_;
  std::vector<int> sizes_;
  std::vector<std::size_t> strides_;
};

}  // namespace

std::optional<Description> read_matrices(const std::string& text, std::string name) {
  // Other games are spared a second parse.
  if (std::ranges::none_of(std::array{"payoffs", "strategies", "zero_sum"},
                           [&](const char* key) { return text.find(key) != std::string::npos; })) {
    return std::nullopt;
  }
  const io::TomlFile file(std::move(name), text);
  return has_matrices(file.root()) ? std::optional(Reader(file).read()) : std::nullopt;
}

}  // namespace skerry::finite
