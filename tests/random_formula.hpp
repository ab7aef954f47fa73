// Random payoffs for a family of players, each with a plain evaluator that shares nothing with the
// product's.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "skerry/random.hpp"

namespace skerry::test {

/// The family has `x[members][size]` and `y[members]`, and one more player has `z`.
struct Situation {
  std::vector<double> profile;
  std::vector<int> counters;  ///< `me`, then those of the open ranges.
};

struct RandomFormula {
  std::string text;
  std::function<double(Situation&)> value;
};

class FormulaMaker {
 public:
  /// With `exact`, it uses only operations that round alike on every device.
  explicit FormulaMaker(int seed, bool exact = false)
      : random({kernel::make_key(seed, 0)}, 0),
        members(1 + random.below(6)),
        size(1 + random.below(11)),
        exact_(exact) {}

  RandomFormula make(int depth = 5, int counters = 1) {
    const int kind = depth == 0 ? 0 : random.below(12);
    if (kind == 0) {
      return leaf(counters);
    }
    if (kind <= 3 && counters < 4) {
      return reduction(depth, counters);
    }
    const RandomFormula a = make(depth - 1, counters);
    const RandomFormula b = make(depth - 1, counters);
    const auto both = [&](const char* form, auto f) {
      return RandomFormula{fmt::format(fmt::runtime(form), a.text, b.text),
                           [=](Situation& s) { return f(a.value(s), b.value(s)); }};
    };
    switch (kind) {
      case 4:
        return both("({} - {})", std::minus<>());
      case 5:
      case 6:
        return both("({}*{})", std::multiplies<>());
      case 7:
        return both("({}/(1 + {}^2))", [](double p, double q) { return p / (1 + q * q); });
      case 8:
        return both("max({}, abs({}) - 0.37)",
                    [](double p, double q) { return std::max(p, std::abs(q) - 0.37); });
      case 9:
        return exact_ ? a : both("(sin({}) + tanh({}))", [](double p, double q) {
          return std::sin(p) + std::tanh(q);
        });
      case 10:
        return choice(a, b, counters);
      default:
        return both("({} + {})", std::plus<>());
    }
  }

  [[nodiscard]] std::string game(const RandomFormula& payoff) const {
    return fmt::format(R"toml(
[parameters]
w = [0.5, -1.25, 2, 0.75]
[players.p]
count = {}
variables = {{ x = {{ bounds = [-1, 1], size = {} }}, y = [-1, 1] }}
maximize = "{}"
[players.q]
variables = {{ z = [-1, 1] }}
minimize = "abs(z - sum(j in 1..{}, y[j])/7)"
)toml",
                       members, size, payoff.text, members);
  }

  Random random;
  const int members;
  const int size;

 private:
  static std::string counter_name(int number) {
    return number == 0 ? "me" : fmt::format("i{}", number);
  }

  RandomFormula counter(int counters) {
    const int number = random.below(counters);
    return {counter_name(number), [=](Situation& s) { return s.counters[number]; }};
  }

  /// A subscript up to `count`, which is a bare counter wherever one fits.
  RandomFormula subscript(int counters, int count) {
    const int number = random.below(counters);
    const int shift = random.below(3);
    if (limits_[number] <= count && random.chance(0.8)) {
      return {counter_name(number), [=](Situation& s) { return s.counters[number]; }};
    }
    if (random.chance(0.3)) {
      const int fixed = 1 + random.below(count);
      return {std::to_string(fixed), [=](Situation&) { return fixed; }};
    }
    return {fmt::format("mod({} + {}, {}) + 1", counter_name(number), shift, count),
            [=](Situation& s) { return (s.counters[number] + shift) % count + 1; }};
  }

  RandomFormula leaf(int counters) {
    const int width = size + 1;
    const RandomFormula who = subscript(counters, members);
    const RandomFormula which = subscript(counters, size);
    const auto start = [=](Situation& s) { return (static_cast<int>(who.value(s)) - 1) * width; };
    switch (random.below(9)) {
      case 0:
        return counter(counters);
      case 1:
        return {"z", [](Situation& s) { return s.profile.back(); }};
      case 2: {
        const RandomFormula at = subscript(counters, 4);
        return {"w[" + at.text + "]", [=](Situation& s) {
                  return std::vector{0.5, -1.25, 2.0, 0.75}[static_cast<int>(at.value(s)) - 1];
                }};
      }
      case 3:
        return {fmt::format("y[{}]", who.text),
                [=](Situation& s) { return s.profile[start(s) + width - 1]; }};
      case 4:
        return {fmt::format("if({0} > 1, y[{0} - 1], 0.3)", who.text),
                [=](Situation& s) { return start(s) > 0 ? s.profile[start(s) - 1] : 0.3; }};
      default:
        return {fmt::format("x[{}][{}]", who.text, which.text), [=](Situation& s) {
                  return s.profile[start(s) + static_cast<int>(which.value(s)) - 1];
                }};
    }
  }

  RandomFormula choice(const RandomFormula& a, const RandomFormula& b, int counters) {
    const bool by_counters = random.chance(0.6);
    const RandomFormula p = by_counters ? counter(counters) : leaf(counters);
    const RandomFormula q = counter(counters);
    return {
        fmt::format(fmt::runtime(by_counters ? "if({} != {}, {}, {})" : "if({} < {}/8.1, {}, {})"),
                    p.text, q.text, a.text, b.text),
        [=](Situation& s) {
          const bool holds = by_counters ? p.value(s) != q.value(s) : p.value(s) < q.value(s) / 8.1;
          return holds ? a.value(s) : b.value(s);
        }};
  }

  RandomFormula reduction(int depth, int counters) {
    const int last = random.chance(0.5) ? members : size;
    const RandomFormula first = random.chance(0.7)
                                    ? RandomFormula{"1", [](Situation&) { return 1; }}
                                    : subscript(counters, last);
    limits_.push_back(last);
    const RandomFormula term = make(depth - 1, counters + 1);
    limits_.pop_back();
    const int kind = std::max(0, random.below(6) - 2);
    const std::vector<const char*> forms{"sum({} in {}..{}, {})",
                                         "prod({} in {}..{}, 1/(1 + abs({})))",
                                         "min({} in {}..{}, {})", "max({} in {}..{}, {})"};
    return {
        fmt::format(fmt::runtime(forms[kind]), counter_name(counters), first.text, last, term.text),
        [=](Situation& s) {
          double total = std::vector{0.0, 1.0, HUGE_VAL, -HUGE_VAL}[kind];
          for (int i = static_cast<int>(first.value(s)); i <= last; ++i) {
            s.counters.push_back(i);
            const double t = term.value(s);
            total = std::vector{total + t, total / (1 + std::abs(t)), std::min(total, t),
                                std::max(total, t)}[kind];
            s.counters.pop_back();
          }
          return total;
        }};
  }

  bool exact_;
  std::vector<int> limits_{members};  ///< Each counter's greatest value.
};

}  // namespace skerry::test
