#include "formula/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace skerry::formula {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

/// Longer spellings come before their prefixes. The last few are what a paste from a paper brings.
constexpr auto symbols = std::to_array<Spelling>({
    {"**", "^"}, {"..", ".."}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"<", "<"},
    {">", ">"},  {"+", "+"},   {"-", "-"},   {"*", "*"},   {"/", "/"},   {"^", "^"},   {"(", "("},
    {")", ")"},  {"[", "["},   {"]", "]"},   {",", ","},   {"−", "-"},   {"–", "-"},   {"×", "*"},
    {"·", "*"},  {"⋅", "*"},   {"÷", "/"},   {"≤", "<="},  {"≥", ">="},  {"≠", "!="},
});

constexpr auto advice = std::to_array<Spelling>({
    {"=", "compare with =="},
    {"&", "write and"},
    {"|", "write or, or abs(x)"},
    {"!", "write not"},
    {"%", "write mod(a, b), or a share as 0.05"},
    {"{", "group with ( )"},
    {"²", "write ^2"},
    {"³", "write ^3"},
    {"?", "write if(test, a, b)"},
    {":", "write a range as 1..n"},
    {";", "separate arguments with commas"},
    {"#", "a comment goes outside the quotes"},
});

constexpr auto spaces = std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\u00a0"});
constexpr auto keywords = std::to_array<std::string_view>({"and", "or", "not", "in"});

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The first character of UTF-8 text.
std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xc0) == 0x80) {
    ++size;
  }
  return text.substr(0, size);
}

/// Beyond ASCII, all but the blocks of punctuation and mathematical signs. UTF-8 sorts as code
/// points do.
bool is_letter(std::string_view c) {
  if (c.size() == 1) {
    return c == "_" || (c >= "a" && c <= "z") || (c >= "A" && c <= "Z");
  }
  const bool subscript = c >= "\u2080" && c <= "\u209c";
  return c >= "\u00c0" && c != "×" && c != "÷" && (c < "\u2000" || subscript || c > "\u303f") &&
         c != "\ufeff";
}

std::size_t name_length(std::string_view text, bool digit_first = false) {
  std::size_t size = 0;
  while (size < text.size()) {
    const std::string_view c = first_character(text.substr(size));
    if (!is_letter(c) && !((size > 0 || digit_first) && is_digit(c[0]))) {
      break;
    }
    size += c.size();
  }
  return size;
}

Token read_number(std::string_view text) {
  Token token{Token::Kind::number, {}, {}};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), token.number);
  token.text = text.substr(0, end - text.data());
  if (token.text.ends_with('.') && text.substr(token.text.size()).starts_with('.')) {
    token.text.remove_suffix(1);  // The dot belongs to a range, as in 1..n.
  }
  if (error != std::errc{}) {
    throw FormulaError(token.text,
                       "this number is beyond double precision, which spans about "
                       "1e-308 to 1e308");
  }
  return token;
}

Token read_token(std::string_view text) {
  if (is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && is_digit(text[1]))) {
    return read_number(text);
  }
  if (std::string_view name = text.substr(0, name_length(text)); !name.empty()) {
    const bool keyword = std::ranges::find(keywords, name) != keywords.end();
    if (!keyword && text.substr(name.size()).starts_with('.')) {
      const std::size_t column = name_length(text.substr(name.size() + 1), true);
      name = text.substr(0, name.size() + (column > 0 ? column + 1 : 0));
    }
    return {keyword ? Token::Kind::symbol : Token::Kind::name, name, keyword ? name : ""};
  }
  for (const auto& [spelling, meaning] : symbols) {
    if (text.starts_with(spelling)) {
      return {Token::Kind::symbol, text.substr(0, spelling.size()), meaning};
    }
  }
  const std::string_view c = first_character(text);
  const auto* const hint = std::ranges::find(advice, c, &Spelling::first);
  throw FormulaError(
      c,
      fmt::format("a formula cannot contain '{}'; {}", c,
                  hint != advice.end() ? hint->second : "it has numbers, names and + - * / ^ ( )"));
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  std::string_view after_last = text.substr(0, 0);
  while (!text.empty()) {
    const std::string_view c = first_character(text);
    if (std::ranges::find(spaces, c) != spaces.end()) {
      text.remove_prefix(c.size());
    } else {
      tokens.push_back(read_token(text));
      text.remove_prefix(tokens.back().text.size());
      after_last = text.substr(0, 0);
    }
  }
  tokens.push_back({Token::Kind::end, after_last, {}});
  return tokens;
}

std::string spelling_of(std::string_view heading) {
  std::string spelling;
  while (!heading.empty()) {
    const std::size_t word = name_length(heading, true);
    spelling.append(word > 0 && !spelling.empty() ? "_" : "").append(heading.substr(0, word));
    heading.remove_prefix(word > 0 ? word : first_character(heading).size());
  }
  return spelling;
}

bool is_name(std::string_view text) {
  return !text.empty() && name_length(text) == text.size() && text != "me" &&
         std::ranges::find(keywords, text) == keywords.end();
}

}  // namespace skerry::formula
