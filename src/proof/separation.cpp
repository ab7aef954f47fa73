#include "proof/separation.hpp"

#include <bit>

#include "proof/cutter.hpp"
#include "proof/stride.hpp"

namespace skerry::proof {
namespace {

constexpr std::size_t max_factors = 64;

/// A copy of a tape, to add steps to, that knows which are sums of terms in one variable each.
class Draft {
 public:
  explicit Draft(const Question& question) {
    for (const Step& step : question.tape->steps) {
      step.gate == Gate::given ? given(question.givens[step.a]) : add(step);
    }
  }

  int add(Step step) {
    unsigned reads = step.gate == Gate::variable ? 1U << step.a : 0;
    bool tangled = false;
    step.each_operand([&](int operand) {
      reads |= reads_[operand];
      tangled = tangled || tangled_[operand];
    });
    tangled_.push_back(tangled || (std::popcount(reads) > 1 && !is_linear(step)));
    reads_.push_back(reads);
    tape.steps.push_back(step);
    return static_cast<int>(tape.steps.size()) - 1;
  }

  int given(Range value) {
    givens.push_back(value);
    return add({.a = static_cast<int>(givens.size()) - 1});
  }
  int apply(Gate gate, int a, int b) { return add({.gate = gate, .a = a, .b = b}); }

  [[nodiscard]] bool is_tangled(int step) const { return tangled_[step]; }

  Tape tape;
  std::vector<Range> givens;

 private:
  [[nodiscard]] bool is_linear(const Step& step) const {
    switch (step.gate) {
      case Gate::multiply:
        return reads_[step.a] == 0 || reads_[step.b] == 0;
      case Gate::divide:
        return reads_[step.b] == 0;
      case Gate::select:
        return reads_[step.c] == 0;
      default:
        return step.gate == Gate::add || step.gate == Gate::subtract || step.gate == Gate::negate;
    }
  }

  std::vector<unsigned> reads_;
  std::vector<bool> tangled_;
};

/// The sum of its factors' logarithms, if those are separate and never negative over the box.
std::optional<int> logarithm_of(Draft& draft, const Enclosure& over, int product) {
  std::vector<int> factors{product};
  int sum = draft.given({});
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const int factor = factors[i];
    const Step step = draft.tape.steps[factor];
    if (draft.is_tangled(factor) && step.gate == Gate::multiply && factors.size() < max_factors) {
      factors.insert(factors.end(), {step.a, step.b});
    } else if (over[factor].reals.lo >= 0) {
      const int log = draft.add({.gate = Gate::call, .function = cpu::Function::log, .a = factor});
      sum = draft.apply(Gate::add, sum, log);
    } else {
      return std::nullopt;
    }
  }
  return draft.is_tangled(sum) ? std::nullopt : std::optional(sum);
}

/// An amount of minus infinity is allowed, but has no price.
std::vector<Row> separate_rows(const Draft& draft, const Question& question,
                               const Enclosure& over) {
  const Aim& aim = question.tape->aims.front();
  std::vector<Row> rows;
  for (std::size_t r = 0; r < aim.restrictions.size(); ++r) {
    const auto [amount, equality, shared] = aim.restrictions[r];
    if (!draft.is_tangled(amount) && !over[amount].may_be(Range::minus_infinity)) {
      rows.push_back({amount, {equality ? -question.slacks[r] : -unbounded, question.slacks[r]}});
    }
  }
  return rows;
}

/// `objective` less each row's excess at its price, which is in units of `unit`.
int lagrangian_of(Draft& draft, int objective, std::span<const Row> rows,
                  std::span<const double> prices, double unit) {
  for (std::size_t r = 0; r < prices.size(); ++r) {
    const double price = prices[r] / unit;
    const double end = price > 0 ? rows[r].band.hi : rows[r].band.lo;
    if (price != 0 && point(price).bounded() && point(end).bounded()) {
      const int excess = draft.apply(Gate::subtract, rows[r].step, draft.given({point(end)}));
      const int charge = draft.apply(Gate::multiply, excess, draft.given({point(price)}));
      objective = draft.apply(Gate::subtract, objective, charge);
    }
  }
  return objective;
}

}  // namespace

std::optional<Separated> bound_separately(const Question& question, const Point& centre,
                                          const Terms& terms) {
  const int payoff = question.tape->aims.front().payoff;
  const auto width = static_cast<int>(question.box.size());
  Draft draft(question);
  Enclosure at;
  at.attach(question.tape->steps, question.givens, width);
  const bool product = draft.is_tangled(payoff);
  at.over(question.box, Enclosure::values);
  const std::vector<Row> rows = separate_rows(draft, question, at);
  const std::optional<int> objective = product ? logarithm_of(draft, at, payoff) : payoff;
  if (!objective) {
    return std::nullopt;
  }
  Separated out{.best = centre};
  at.over(sides_at(centre), Enclosure::bends);
  const double unit = product ? at[payoff].reals.hi : 1;
  if (!(unit > 0)) {
    return out;
  }
  const auto step =
      rows.empty() ? std::nullopt : stride(at, payoff, rows, question.box, centre, {});
  const int lagrangian =
      step ? lagrangian_of(draft, *objective, rows, step->multipliers, unit) : *objective;

  at.attach(draft.tape.steps, draft.givens, 0);
  at.over(sides_at(centre), Enclosure::values);
  if (at.traits(lagrangian).shape == Shape::broken || !at[lagrangian].reals.bounded()) {
    return out;
  }

  const Interval here = at[lagrangian].reals;
  const Terms each{0, terms.work / width, terms.allowance / unit / width};
  Cutter cutter(draft.tape.steps);
  Search search;
  double top = here.hi;
  for (int k = 0; k < width && top < unbounded; ++k) {
    const Tape line = cutter.cut({lagrangian}, k, 1);
    const Verdict verdict = search.answer({&line,
                                           at.all(),
                                           question.box.subspan(k, 1),
                                           question.domains.subspan(k, 1),
                                           {},
                                           here,
                                           {centre[k]}},
                                          each);
    top = add_up(top, verdict.bound);
    out.best[k] = verdict.deviation[0];
    out.work += verdict.work;
  }
  out.work += at.work;
  top = product && top < unbounded ? call(cpu::Function::exp, {point(top)}).reals.hi : top;
  out.bound = add_up(top, -question.payoff.lo);
  return out;
}

}  // namespace skerry::proof
