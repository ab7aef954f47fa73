#include "shrink/lore.hpp"

#include <charconv>
#include <ranges>

namespace skerry::shrinking {
namespace {

// NOLINTNEXTLINE(clang-diagnostic-overlength-strings)
constexpr std::string_view table =
#include "shrink/lore.inc"
    ;

/// The cells of each row: its kind, whom it is for, and then figures or words.
const std::vector<Order>& rows() {
  static const std::vector<Order> all = [] {
    std::vector<Order> read;
    for (const auto line : std::views::split(table, '\n')) {
      if (!line.empty() && line.front() != '#') {
        read.push_back(split_words({line.begin(), line.end()}));
      }
    }
    return read;
  }();
  return all;
}

bool is_an_order(const Order& row) { return row[0] == "module" || row[0] == "start"; }

/// Whom the word is for. A word that is only found in orders is for anyone.
std::optional<std::string_view> audience_of(std::string_view word) {
  static const auto audiences = [] {
    std::map<std::string_view, std::string_view> all;
    for (const Order& row : rows()) {
      if (!is_an_order(row)) {
        all[row.back()] = row[1];
      }
    }
    for (const Order& row : rows() | std::views::filter(is_an_order)) {
      for (const std::string& each : row | std::views::drop(2)) {
        all.try_emplace(each, "any");
      }
    }
    return all;
  }();
  const auto found = audiences.find(word);
  return found == audiences.end() ? std::nullopt : std::optional(found->second);
}

/// Whether a triple, as clang spells it out, names no operating system.
bool is_bare(std::string triple) {
  std::ranges::replace(triple, '-', ' ');
  const Order parts = split_words(triple);
  return parts.size() < 3 || parts[2] == "unknown" || parts[2] == "none";
}

bool keeps_frame_pointers(const Command& command) {
  return !command.wants("omit-frame-pointer").value_or(true) || command.has("-pg") ||
         std::ranges::any_of(command.flags, [](auto& f) { return f.starts_with("-mframe-chain"); });
}

}  // namespace

Lore Lore::of(const Unit& unit, bool tested) {
  const std::string& triple = unit.start.triple;
  const bool x86 = triple.starts_with("x86_64");
  const bool arm = triple.starts_with("thumb") || triple.starts_with("arm");
  const bool bare = is_bare(triple);
  const auto suits = [&](std::string_view word) {
    const auto audience = audience_of(word);
    return audience == "any" || (audience == "x86" && x86) || (audience == "arm" && arm) ||
           (audience == "bare" && bare && !keeps_frame_pointers(unit.command)) ||
           (audience == "tested" && tested);
  };
  const Order columns{"x86", "other", "instructions"};
  const std::size_t bytes_column = x86 ? 0 : 1;
  const std::size_t column = unit.subject.instructions ? 2 : bytes_column;

  Lore lore;
  const std::map<std::string_view, std::vector<Word>*> lists{{"function", &lore.for_functions},
                                                             {"opening", &lore.for_opening},
                                                             {"closing", &lore.for_closing}};
  for (const Order& row : rows()) {
    if (is_an_order(row)) {
      if (row[1] == columns[column]) {
        Order& order = row[0] == "module" ? lore.module : lore.starts.emplace_back();
        std::ranges::copy_if(row | std::views::drop(2), std::back_inserter(order), suits);
      }
    } else if (row[0] == "action" && suits(row.back())) {
      lore.actions.push_back(row.back());
    } else if (suits(row.back()) && row[2 + column] != "-") {
      const std::string& per_mille = row[2 + column];
      Word& word = lists.at(row[0])->emplace_back(Word{row.back()});
      std::from_chars(per_mille.data(), per_mille.data() + per_mille.size(), word.promise);
      word.promise /= 1000;
    }
  }
  for (const auto& [name, list] : lists) {
    std::ranges::sort(*list, {}, [](const Word& w) { return std::pair(-w.promise, w.text); });
  }
  return lore;
}

bool is_known(std::string_view word) { return audience_of(word).has_value(); }

bool needs_a_test(std::string_view word) { return audience_of(word) == "tested"; }

Recipe restricted(Recipe recipe, const Command& command, bool tested) {
  const auto forbidden = [&, keeps = keeps_frame_pointers(command)](const std::string& word) {
    return (!tested && needs_a_test(word)) || (keeps && audience_of(word) == "bare");
  };
  std::erase_if(recipe.module, forbidden);
  std::erase_if(recipe.usual, forbidden);
  for (auto& [name, order] : recipe.functions) {
    std::erase_if(order, forbidden);
  }
  return recipe;
}

Order split_words(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  Order words;
  for (std::size_t at = text.find_first_not_of(spaces); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(spaces, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(spaces, end);
  }
  return words;
}

std::string_view stem_of(std::string_view word) {
  return word.substr(0, word.find_first_of(is_pass(word) ? "<@" : "="));
}

Order toggled(Order order, const std::string& word, std::size_t place) {
  if (std::erase(order, word) > 0) {
    return order;
  }
  const auto kin = std::ranges::find(order, stem_of(word), stem_of);
  if (kin != order.end()) {
    *kin = word;
  } else {
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(place), word);
  }
  return order;
}

}  // namespace skerry::shrinking
