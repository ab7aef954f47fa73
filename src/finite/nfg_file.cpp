// Gambit's format for games in strategic form.
#include <fmt/core.h>

#include <algorithm>
#include <locale>

#include "finite/readers.hpp"
#include "io/numbers.hpp"
#include "io/source.hpp"

namespace skerry::finite {
namespace {

constexpr std::string_view not_utf8 = "this text is in another encoding; save the file as UTF-8";

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// How much of `text` is UTF-8.
std::size_t valid_length(std::string_view text) {
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  return std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
      .length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
}

class Reader {
 public:
  Reader(std::string text, std::string name)
      : name_(std::move(name)), source_(name_, std::move(text)), text_(source_.text()) {}

  Description read() {
    skip(0);
    if (word() == "EFG") {
      fail("this game is a tree; have Gambit save its strategic form as an .nfg file");
    }
    require_word({"NFG"}, "NFG, which starts a Gambit game in strategic form");
    require_word({"1"}, "1, the format's only version");
    require_word({"R", "D"}, "R or D");
    std::string title = quoted("the game's title");
    std::vector<std::string> players = names("the players' names");

    const std::size_t start = at_;
    std::vector<std::vector<std::string>> strategies(players.size());
    const std::vector<int> sizes = read_strategies(strategies);
    const std::size_t count = located(start, [&] { return Payoffs::count(sizes); });
    if (next_is('"')) {
      quoted("a comment");
    }
    const bool outcomes = next_is('{');
    needed_ = outcomes ? count / sizes.size() : count;
    if (text_.size() - at_ < needed_) {
      fail(fmt::format("the file is too short for the {} numbers that these sizes need", needed_));
    }
    Payoffs payoffs(sizes);
    outcomes ? read_outcomes(payoffs) : read_payoffs(payoffs);
    if (at_ < text_.size()) {
      expected(fmt::format("the end of the file, after the {} numbers that the game's sizes need",
                           needed_));
    }
    return {std::move(title), std::move(players), std::move(strategies), std::move(payoffs)};
  }

 private:
  /// Passes `length` bytes and the space after them.
  void skip(std::size_t length) {
    for (at_ += length; at_ < text_.size(); ++at_) {
      if (!is_space(text_[at_])) {
        if (!is_no_break(at_)) {
          break;
        }
        ++at_;
      }
    }
  }

  [[nodiscard]] bool next_is(char c) const { return at_ < text_.size() && text_[at_] == c; }

  [[nodiscard]] bool ends_word(std::size_t at) const {
    return at >= text_.size() || is_space(text_[at]) ||
           std::string_view("{},\"").find(text_[at]) != std::string_view::npos || is_no_break(at);
  }

  [[nodiscard]] bool is_no_break(std::size_t at) const {
    return text_[at] == '\xc2' && text_.substr(at).starts_with("\u00a0");
  }

  [[nodiscard]] std::string_view word() const {
    std::size_t end = at_;
    while (!ends_word(end)) {
      ++end;
    }
    return text_.substr(at_, end - at_);
  }

  [[noreturn]] void fail(std::string_view message) const { fail(at_, message); }

  [[noreturn]] void fail(std::size_t at, std::string_view message) const {
    if (const std::size_t valid = valid_length(text_); valid < text_.size()) {
      io::Source(name_, std::string(text_.substr(0, valid))).fail(valid, valid, not_utf8);
    }
    at = std::min(at, text_.find_last_not_of(" \t\r\n") + 1);
    source_.fail(at, at == at_ ? at + word().size() : at, message);
  }

  [[noreturn]] void expected(std::string_view what) const {
    std::string_view advice;
    if (at_ == text_.size()) {
      advice = ", but the file ends";
    } else if (word().find('\0') != std::string_view::npos) {
      advice = "; save the file as UTF-8";
    } else if (word().starts_with("“") || word().starts_with("”") || word().starts_with('\'')) {
      advice = "; use straight double quotes";
    } else if (word().starts_with('`')) {
      advice = "; take out the Markdown fences round the text";
    } else if (next_is(',')) {
      advice = "; only spaces part these numbers, and a decimal is written 0.5";
    }
    fail(fmt::format("expected {}{}", what, advice));
  }

  template <class F>
  [[nodiscard]] auto located(std::size_t start, F f) const -> decltype(f()) {
    try {
      return f();
    } catch (const Error& error) {
      fail(start, error.what());
    }
  }

  void require_word(std::initializer_list<std::string_view> words, std::string_view what) {
    if (std::ranges::find(words, word()) == words.end()) {
      expected(what);
    }
    skip(word().size());
  }

  bool take(char c) {
    const bool found = next_is(c);
    skip(found ? 1 : 0);
    return found;
  }

  void require(char c, std::string_view what) {
    if (!take(c)) {
      expected(fmt::format("'{}' {}", c, what));
    }
  }

  std::string quoted(std::string_view what) {
    if (!next_is('"')) {
      expected(fmt::format("{} in quotes", what));
    }
    std::string value;
    std::size_t end = at_ + 1;
    for (; end < text_.size() && text_[end] != '"'; ++end) {
      const std::string_view pair = text_.substr(end, 2);
      end += pair == R"(\")" || pair == R"(\\)" ? 1 : 0;
      value += text_[end];
    }
    if (end == text_.size()) {
      fail("these quotes are never closed");
    }
    if (valid_length(value) < value.size()) {
      fail(not_utf8);
    }
    skip(end + 1 - at_);
    return value;
  }

  std::vector<std::string> names(std::string_view what) {
    constexpr std::size_t max_names = 1'000'000;
    require('{', fmt::format("and {}", what));
    std::vector<std::string> names;
    while (!take('}')) {
      if (names.size() == max_names) {
        fail("this list is past the limits for a game");
      }
      names.push_back(quoted("'}' or a name"));
    }
    return names;
  }

  [[nodiscard]] std::optional<Numeral> peek_number() const {
    auto numeral = scan_numeral(text_.substr(at_));
    if (numeral && !ends_word(at_ + numeral->length)) {
      numeral.reset();
    }
    return numeral;
  }

  [[nodiscard]] std::optional<int> peek_count() const {
    const auto numeral = peek_number();
    const bool plain = numeral && numeral->whole.size() == numeral->length && numeral->length < 10;
    return plain ? std::optional(static_cast<int>(numeral->digits)) : std::nullopt;
  }

  std::vector<int> read_strategies(std::vector<std::vector<std::string>>& strategies) {
    require('{', "and each player's strategies");
    const bool named = next_is('{');
    std::vector<int> sizes;
    for (std::vector<std::string>& own : strategies) {
      if (named) {
        own = names(fmt::format("the strategies of player {}", sizes.size() + 1));
        sizes.push_back(static_cast<int>(own.size()));
      } else if (const auto size = peek_count()) {
        sizes.push_back(*size);
        skip(word().size());
      } else {
        expected(fmt::format("how many strategies player {} has, up to 100000", sizes.size() + 1));
      }
    }
    require('}', fmt::format("after the strategies of {} players", sizes.size()));
    return sizes;
  }

  std::optional<Payoffs::Value> take_payoff(Payoffs& payoffs) {
    const auto numeral = peek_number();
    if (!numeral) {
      return std::nullopt;
    }
    const Payoffs::Value value = located(at_, [&] { return payoffs.keep(*numeral); });
    skip(numeral->length);
    return value;
  }

  void read_payoffs(Payoffs& payoffs) {
    const std::size_t players = payoffs.table().sizes.size();
    const std::size_t profiles = needed_ / players;
    for (std::size_t profile = 0; profile < profiles; ++profile) {
      for (std::size_t player = 0; player < players; ++player) {
        const auto value = take_payoff(payoffs);
        if (!value) {
          expected(fmt::format("payoff {} of {}, a number such as 3, -0.5, 1e-3 or 2/3",
                               profile * players + player + 1, needed_));
        }
        payoffs.set(player * profiles + profile, *value);
      }
    }
  }

  void read_outcomes(Payoffs& payoffs) {
    const std::size_t players = payoffs.table().sizes.size();
    std::vector<Payoffs::Value> values(players);  // Outcome 0 pays nobody.
    for (take('{'); !take('}');) {
      require('{', "and an outcome, or '}' after the last");
      quoted("the outcome's name");
      for (std::size_t player = 0; player < players; ++player) {
        const auto value = take_payoff(payoffs);
        if (!value) {
          expected(fmt::format("player {}'s payoff, a number such as 3, -0.5 or 2/3", player + 1));
        }
        values.push_back(*value);
        take(',');
      }
      if (!take('}')) {
        expected(fmt::format("'}}' after a payoff for each of {} players", players));
      }
    }
    const std::size_t outcomes = values.size() / players - 1;
    for (std::size_t profile = 0; profile < needed_; ++profile) {
      const auto outcome = peek_count();
      if (!outcome || static_cast<std::size_t>(*outcome) > outcomes) {
        expected(fmt::format("the outcome of profile {} of {}, a number from 0 to {}", profile + 1,
                             needed_, outcomes));
      }
      for (std::size_t player = 0; player < players; ++player) {
        payoffs.set(player * needed_ + profile, values[*outcome * players + player]);
      }
      skip(word().size());
    }
  }

  std::string name_;
  io::Source source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t needed_ = 0;
};

}  // namespace

bool is_nfg(std::string_view text, const std::filesystem::path& name) {
  text = io::trim(text.substr(text.starts_with("\ufeff") ? 3 : 0));
  return name.extension() == ".nfg" || text.starts_with("NFG ") || text.starts_with("EFG ");
}

Description read_nfg(std::string text, std::string name) {
  return Reader(std::move(text), std::move(name)).read();
}

}  // namespace skerry::finite
