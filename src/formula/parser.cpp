// Recursive descent, with a function for each level of precedence. Nodes are made as they are read.
#include "formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <ranges>
#include <tuple>

#include "formula/builtins.hpp"
#include "formula/counters.hpp"
#include "formula/data.hpp"
#include "formula/lexer.hpp"
#include "formula/rewrite.hpp"
#include "io/suggest.hpp"

namespace skerry::formula {
namespace {

constexpr int max_nesting = 200;
constexpr int max_ranges = 8;

const std::map<std::string_view, Op> reductions{{"sum", Op::add},     {"prod", Op::multiply},
                                                {"min", Op::minimum}, {"max", Op::maximum},
                                                {"all", Op::minimum}, {"any", Op::maximum}};

/// What a formula shares with the definitions that it uses.
struct Reading {
  Graph& graph;
  const Names& names;
  Viewpoint viewpoint;
  int nesting = 0;
  std::vector<std::string_view> open_definitions{};  ///< Their names, where they are used.
  std::vector<Counter> outer_counters{};             ///< Around those uses.
  std::map<std::tuple<std::string_view, int, Id>, Id> definitions{};  ///< By name, level and guard.
};

class Parser {
 public:
  /// A definition sees `me`, but not the counters around its use.
  Parser(Reading& reading, std::string_view text, int level, Id guard)
      : reading_(reading), g_(reading.graph), tokens_(tokenize(text)), level_(level) {
    place_.guard = guard;
    place_.discrete = reading.viewpoint.discrete;
    if (const int members = reading.viewpoint.members; members > 0) {
      member_ = g_.index({member_level, members});
      place_.counters.push_back({"me", g_.add(member_, g_.constant(1))});
    }
    g_.spend_tokens(tokens_.size());
  }

  Id whole() {
    const Id id = expression();
    if (peek().kind != Token::Kind::end) {
      unexpected("an operator such as + or *");
    }
    return id;
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  bool accept(std::string_view meaning) {
    const bool found = peek().meaning == meaning;
    next_ += found ? 1 : 0;
    return found;
  }

  void expect(std::string_view meaning) {
    if (!accept(meaning)) {
      unexpected(fmt::format("'{}'", meaning));
    }
  }

  /// The text from token `first` to the last one read.
  [[nodiscard]] std::string_view since(std::size_t first) const {
    return {tokens_[first].text.begin(), tokens_[next_ - 1].text.end()};
  }

  [[noreturn]] static void fail(const Token& at, const std::string& message) {
    throw FormulaError(at.text, message);
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    const Token& found = peek();
    if (found.kind == Token::Kind::end) {
      fail(found, fmt::format("the formula ends where it needs {}", wanted));
    }
    std::string hint;
    const Token& before = tokens_[std::max<std::size_t>(next_, 1) - 1];
    const bool after_value =
        before.kind != Token::Kind::symbol || before.meaning == ")" || before.meaning == "]";
    if (found.meaning == "," && before.kind == Token::Kind::number &&
        peek(1).kind == Token::Kind::number) {
      hint = "; write numbers with a decimal point and no commas, as in 1250.5";
    } else if (after_value && (found.kind != Token::Kind::symbol || found.meaning == "(")) {
      hint = "; to multiply, write *";
    }
    fail(found, fmt::format("expected {}, but found '{}'{}", wanted, found.text, hint));
  }

  template <class Read>
  Id nested(Read read) {
    if (++reading_.nesting > max_nesting) {
      fail(peek(), fmt::format("this is nested deeper than the limit of {}", max_nesting));
    }
    const Id id = read();
    --reading_.nesting;
    return id;
  }

  /// Reads a part that matters only where `test` is `truth`.
  template <class Read>
  Id guarded(Id test, bool truth, Read read) {
    const Id outer = place_.guard;
    place_.guard = g_.apply(Op::both, outer, implied_by(g_, test, truth));
    const Id id = read();
    place_.guard = outer;
    return id;
  }

  template <class Read>
  Located located(Read read) {
    const std::size_t first = next_;
    const Id id = read();
    return {id, since(first)};
  }

  Id expression() {
    return nested([&] { return disjunction(); });
  }

  Id disjunction() {
    Id left = conjunction();
    while (accept("or")) {
      left = g_.apply(Op::either, left, guarded(left, false, [&] { return conjunction(); }));
    }
    return left;
  }

  Id conjunction() {
    Id left = negation();
    while (accept("and")) {
      left = g_.apply(Op::both, left, guarded(left, true, [&] { return negation(); }));
    }
    return left;
  }

  Id negation() {
    return accept("not") ? g_.is_zero(nested([&] { return negation(); })) : comparison();
  }

  Id compare(std::string_view sign, Id a, Id b) {
    if (sign == "==" || sign == "!=") {
      const Id same = g_.apply(Op::equal, a, b);
      return sign == "==" ? same : g_.is_zero(same);
    }
    const Op op = sign.size() == 1 ? Op::less : Op::less_equal;
    return sign[0] == '<' ? g_.apply(op, a, b) : g_.apply(op, b, a);
  }

  /// `a < b < c` means both comparisons, as it does on paper.
  Id comparison() {
    Id left = sum();
    Id all = no_node;
    while (peek().meaning.find_first_of("<>=") != std::string_view::npos) {
      const std::string_view sign = tokens_[next_++].meaning;
      const Id right = sum();
      const Id holds = compare(sign, left, right);
      all = all == no_node ? holds : g_.apply(Op::both, all, holds);
      left = right;
    }
    return all == no_node ? left : all;
  }

  Id sum() {
    Id left = product();
    while (peek().meaning == "+" || peek().meaning == "-") {
      const Op op = tokens_[next_++].meaning == "+" ? Op::add : Op::subtract;
      left = g_.apply(op, left, product());
    }
    return left;
  }

  Id product() {
    Id left = power();
    while (peek().meaning == "*" || peek().meaning == "/") {
      const Op op = tokens_[next_++].meaning == "*" ? Op::multiply : Op::divide;
      left = g_.apply(op, left, power());
    }
    return left;
  }

  Id power() {
    const auto rest = [&] { return nested([&] { return power(); }); };
    if (accept("-")) {
      return g_.apply(Op::negate, rest());
    }
    if (accept("+")) {
      return rest();
    }
    const Id base = atom();
    return accept("^") ? g_.call(Function::pow, base, rest()) : base;
  }

  Id atom() {
    if (accept("(")) {
      const Id inner = expression();
      expect(")");
      return inner;
    }
    const Token& token = peek();
    if (token.kind != Token::Kind::number && token.kind != Token::Kind::name) {
      unexpected("a number, a name or '('");
    }
    ++next_;
    if (token.kind == Token::Kind::number) {
      return g_.constant(token.number);
    }
    const Id id = accept("(") ? call(token) : reference(token);
    if (peek().meaning == "[") {
      fail(peek(), fmt::format("this is one subscript more than {} has", token.text));
    }
    return id;
  }

  Id call(const Token& name) {
    const auto reduction = reductions.find(name.text);
    const auto builtin = builtins().find(name.text);
    Id id = no_node;
    if (reduction != reductions.end() && (peek(1).meaning == "in" || builtin == builtins().end())) {
      id = over_range(name, reduction->second);
    } else if (builtin != builtins().end()) {
      id = with_arguments(name, builtin->second);
    } else if (name.text == "if") {
      id = choice();
    } else if (name.text == "len") {
      id = length();
    } else {
      unknown_function(name);
    }
    expect(")");
    return id;
  }

  [[noreturn]] void unknown_function(const Token& name) const {
    if (reading_.names.contains(name.text)) {
      fail(name, fmt::format("{0} is not a function; write {0}*(...) to multiply, or {0}[...] for "
                             "an element",
                             name.text));
    }
    std::vector<std::string_view> known{"if", "sum", "prod", "len", "all", "any"};
    for (const auto& [builtin, ignored] : builtins()) {
      known.push_back(builtin);
    }
    fail(name, fmt::format("unknown function '{}'; {}", name.text, io::suggest(name.text, known)));
  }

  Id with_arguments(const Token& name, const Builtin& builtin) {
    std::vector<Id> arguments{expression()};
    while (accept(",")) {
      arguments.push_back(expression());
    }
    const auto count = static_cast<int>(arguments.size());
    if (builtin.arity == Builtin::two_or_more ? count < 2 : count != builtin.arity) {
      constexpr std::array wanted{"two or more arguments, or a range", "one argument",
                                  "two arguments"};
      fail(name,
           fmt::format("{} takes {}, but has {}", name.text, wanted.at(builtin.arity), count));
    }
    return builtin.build(g_, arguments);
  }

  Id choice() {
    const Id test = expression();
    const auto branch = [&](bool truth) {
      if (!accept(",")) {
        unexpected("',', as in if(test, a, b)");
      }
      return guarded(test, truth, [&] { return expression(); });
    };
    const Id yes = branch(true);
    return g_.select(test, yes, branch(false));
  }

  Id length() {
    const Token& name = peek();
    const std::string_view stem = name.text.substr(0, name.text.find('.'));
    const auto symbol = reading_.names.find(stem);
    const std::vector<int> shape =
        symbol == reading_.names.end() ? std::vector<int>{} : shape_of(symbol->second);
    if (shape.empty()) {
      unexpected("the name of a list");
    }
    if (stem != name.text) {
      const auto* sheet = std::get_if<std::shared_ptr<Sheet>>(&symbol->second);
      if (sheet == nullptr) {
        unexpected("the name of a list");
      }
      part_of(**sheet, name, stem);
    }
    ++next_;
    return g_.constant(shape.front());
  }

  Id over_range(const Token& function, Op op) {
    const Token& counter = peek();
    if (counter.kind != Token::Kind::name || counter.text == "me" || peek(1).meaning != "in") {
      unexpected(fmt::format("a range, as in {}(i in 1..n, x[i])", function.text));
    }
    if (level_ == first_user_level + max_ranges) {
      fail(function, fmt::format("ranges are nested deeper than the limit of {}", max_ranges));
    }
    next_ += 2;
    const auto end = [&] { return located([&] { return nested([&] { return sum(); }); }); };
    const Located first = end();
    expect("..");
    const Range range = checked_range(g_, place_, first, end(), level_);
    expect(",");

    place_.counters.push_back({counter.text, range.value});
    ++level_;
    Id term = guarded(range.live, true, [&] { return expression(); });
    --level_;
    place_.counters.pop_back();
    double neutral = identity(op);
    const bool logical = function.text == "all" || function.text == "any";
    if (logical) {
      neutral = op == Op::minimum ? 1 : 0;
      term = g_.apply(Op::both, term, g_.constant(1));
    }
    const Id body = g_.select(range.live, term, g_.constant(neutral));
    return logical && reading_.viewpoint.test ? g_.reduce(op, range.loop, body)
                                              : reduce_apart(g_, op, range.loop, body);
  }

  Id reference(const Token& name) {
    for (const Counter& counter : std::views::reverse(place_.counters)) {
      if (counter.name == name.text) {
        return counter.value;
      }
    }
    const std::string_view stem = name.text.substr(0, name.text.find('.'));
    const auto found = reading_.names.find(stem);
    if (found != reading_.names.end() &&
        std::holds_alternative<std::shared_ptr<Sheet>>(found->second)) {
      return element(name, part_of(*std::get<std::shared_ptr<Sheet>>(found->second), name, stem));
    }
    if (stem != name.text) {
      throw FormulaError(
          stem,
          fmt::format(R"({0} is no table; name one under [data], as in {0} = "file.csv")", stem));
    }
    if (found == reading_.names.end()) {
      return name.text == "pi" || name.text == "π" ? g_.constant(std::numbers::pi) : unknown(name);
    }
    if (const auto* pending = std::get_if<Pending>(&found->second)) {
      fail(name, fmt::format("{} {}", name.text, pending->why));
    }
    if (const auto* definition = std::get_if<Definition>(&found->second)) {
      return expand(name, *definition);
    }
    return element(name, found->second);
  }

  Parameter part_of(Sheet& sheet, const Token& name, std::string_view stem) {
    if (stem != name.text) {
      return sheet.column(g_, name.text.substr(stem.size() + 1));
    }
    if (peek().meaning != "[") {
      fail(name, fmt::format("{0} is a table; name a column, as in {0}.{1}[1]", stem,
                             sheet.spellings().back()));
    }
    return sheet.matrix(g_, stem);
  }

  /// It is undefined where a variable takes a subscript out of range.
  Id element(const Token& name, const Symbol& symbol) {
    const std::vector<int> shape = shape_of(symbol);
    std::vector<Id> at;
    Id address = g_.constant(0);
    Id valid = g_.constant(1);
    for (const Subscript& subscript : subscripts(name, shape)) {
      address = g_.add(g_.multiply(address, g_.constant(shape[at.size()])), subscript.address);
      valid = g_.select(subscript.valid, valid, g_.constant(0));
      at.push_back(subscript.address);
    }
    const auto* variable = std::get_if<Variable>(&symbol);
    const Id value = variable != nullptr ? read(*variable, at)
                                         : g_.load(std::get<Parameter>(symbol).array, address);
    return g_.select(valid, value, g_.constant(std::numeric_limits<double>::quiet_NaN()));
  }

  [[noreturn]] Id unknown(const Token& name) const {
    if (name.text == "me" && !reading_.open_definitions.empty()) {
      const std::string_view use = reading_.open_definitions.front();
      throw FormulaError(use, fmt::format("{} uses me, which only a player with a count has", use));
    }
    if (std::ranges::count(reading_.outer_counters, name.text, &Counter::name) > 0) {
      fail(name, fmt::format("a definition cannot see the counter {} of the range that uses it; "
                             "write its formula inside that range",
                             name.text));
    }
    if (name.text == "me") {
      fail(name, "me is a player's number in a family; give the player a count, as in count = 10");
    }
    if (builtins().contains(name.text) || reductions.contains(name.text)) {
      fail(name, fmt::format("{0} is a function; write {0}(...)", name.text));
    }
    if (name.text == "e") {
      fail(name, "unknown name 'e'; for a power of Euler's number, write exp(x)");
    }
    std::vector<std::string_view> known;
    for (const auto& [symbol, ignored] : reading_.names) {
      known.push_back(symbol);
    }
    for (const Counter& counter : place_.counters) {
      known.push_back(counter.name);
    }
    known.emplace_back("pi");
    fail(name, fmt::format("unknown name '{}'; {}", name.text, io::suggest(name.text, known)));
  }

  static std::vector<int> shape_of(const Symbol& symbol) {
    if (const auto* parameter = std::get_if<Parameter>(&symbol)) {
      return parameter->shape;
    }
    if (const auto* sheet = std::get_if<std::shared_ptr<Sheet>>(&symbol)) {
      return {(*sheet)->rows()};
    }
    std::vector<int> shape;
    if (const auto* variable = std::get_if<Variable>(&symbol)) {
      shape = {variable->members, variable->size};
      std::erase(shape, 0);
    }
    return shape;
  }

  /// `w[i][j]` and `w[i, j]` are the same.
  std::vector<Subscript> subscripts(const Token& name, const std::vector<int>& shape) {
    std::vector<Subscript> at;
    bool open = false;
    for (const int count : shape) {
      if (!open && !accept("[")) {
        const bool family = member_ != no_node && shape.front() == reading_.viewpoint.members;
        fail(name,
             fmt::format(
                 "{0} has the shape [{1}], so it needs a subscript for each, as in {0}[{2}]{3}",
                 name.text, fmt::join(shape, "]["), family ? "me" : "1",
                 shape.size() > 1 ? "[1]" : ""));
      }
      const Located subscript = located([&] { return expression(); });
      at.push_back(checked_subscript(g_, place_, subscript, name.text, count));
      open = at.size() < shape.size() && accept(",");
      if (!open) {
        expect("]");
      }
    }
    return at;
  }

  /// The owner reads its candidate, and everybody else the profile.
  Id read(const Variable& variable, const std::vector<Id>& at) {
    const Id zero = g_.constant(0);
    const auto place = [&](int count, bool first) {
      if (count == 0) {
        return zero;
      }
      const Id address = first ? at.front() : at.back();
      return variable.discrete ? g_.confine(address, count) : address;
    };
    const Id who = place(variable.members, true);
    const Id element = g_.add(place(variable.size, false), g_.constant(variable.offset));
    const Id rival = g_.load(variable.profile_array,
                             g_.add(g_.multiply(who, g_.constant(variable.width)), element));
    if (variable.group != reading_.viewpoint.group) {
      return rival;
    }
    const Id mine = g_.apply(Op::equal, who, variable.members > 0 ? member_ : zero);
    return g_.select(mine, g_.load(variable.own_array, element), rival);
  }

  Id expand(const Token& name, const Definition& definition) {
    const std::tuple key{name.text, level_, place_.guard};
    if (const auto known = reading_.definitions.find(key); known != reading_.definitions.end()) {
      return known->second;
    }
    auto& open = reading_.open_definitions;
    if (const auto first = std::ranges::find(open, name.text); first != open.end()) {
      fail(name, fmt::format("{0} is defined in terms of itself: {1} uses {0}", name.text,
                             fmt::join(first, open.end(), " uses ")));
    }
    open.push_back(name.text);
    auto& outer = reading_.outer_counters;
    outer.insert(outer.end(), place_.counters.begin(), place_.counters.end());
    const Id id = Parser(reading_, definition.text, level_, place_.guard).whole();
    outer.resize(outer.size() - place_.counters.size());
    open.pop_back();
    return reading_.definitions[key] = id;
  }

  Reading& reading_;
  Graph& g_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int level_;  ///< Of the next range to open.
  Id member_ = no_node;
  Place place_;
};

}  // namespace

Id parse(Graph& graph, const Names& names, Viewpoint viewpoint, std::string_view text) {
  Reading reading{graph, names, viewpoint};
  return Parser(reading, text, first_user_level, graph.constant(viewpoint.unused ? 0 : 1)).whole();
}

}  // namespace skerry::formula
