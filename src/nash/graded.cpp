#include "nash/graded.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/isa.hpp"
#include "engine/brood.hpp"

namespace skerry::games {
namespace {

/// A gene's room beyond its outermost value. With half, it could round to one further out.
constexpr double overhang = 0.375;
/// No gene would land on an equality, so it is widened by this share of its amount's range. The
/// polish then closes the gap.
constexpr double band = 0.01;

Bounds codes_of(const Match& match, int variable) {
  return match.rules.domains[variable].choices.empty()
             ? Bounds{match.lower[variable], match.upper[variable]}
             : Bounds{0, match.values_of(variable) - 1};
}

}  // namespace

Graded::Graded(const Board& board) : board_(board), match_(board.match) {
  if (match_.rules.plain()) {
    return;
  }
  genes_ = match_.box;
  for (int k = 0; k < genes_.size(); ++k) {
    if (match_.rules.discrete(k)) {
      genes_.lowers[k] = codes_of(match_, k).lower - overhang;
      genes_.uppers[k] = codes_of(match_, k).upper + overhang;
    }
  }
  std::size_t size = board.context().size();
  for (int player = 0; player < match_.players; ++player) {
    first_allowed_.push_back(size);
    size += match_.rules.limits_of(player).size();
  }
  context_.assign(board.context().begin(), board.context().end());
  context_.resize(size);
  board.each_player(Seat::capacity, [&](Seat& seat) {
    double* allowed = context_.data() + first_allowed_[seat.player()];
    const Vector centre = match_.part(board.profile(), seat.player());
    for (int j = 0; const Tangent& tangent : seat.tangents(centre)) {
      allowed[j] = seat.allowed()[j] + (tangent.equality ? band * tangent.reach(seat.range()) : 0);
      ++j;
    }
  });
}

detail::RealProblem Graded::problem(Precision precision) const {
  const Vector& profile = board_.profile();
  const std::span start(profile.data(), profile.size());
  if (match_.rules.plain()) {
    const bool has_single = !match_.frugal && &match_.objective == match_.rules.payoffs.get();
    return {match_.box, match_.objective, has_single ? precision : Precision::f64, start,
            board_.context()};
  }
  return {genes_, *this, Precision::f64, start, context_};
}

void Graded::decode(int player, const double* genes, double* values, int stride, int count) const {
  const int first = match_.box.offsets[player];
  std::copy_n(genes, match_.box.width(player) * stride, values);
  for (int k = 0; k < match_.box.width(player); ++k) {
    if (match_.rules.discrete(first + k)) {
      const std::vector<double>& choices = match_.rules.domains[first + k].choices;
      const kernel::Locus locus{choices.empty() ? VariableKind::integer : VariableKind::choice, k,
                                1, codes_of(match_, first + k)};
      cpu::chosen_isa().broods->decode(locus, choices.data(), genes, values, stride,
                                       kernel::round_up(count, kernel::row_multiple));
    }
  }
}

Vector Graded::values_of(int player, const ConstView& genes) const {
  if (match_.rules.domains.empty()) {
    return genes;
  }
  detail::Rows in(match_.box.width(player), 1);
  const detail::Rows out(match_.box.width(player), 1);
  in.set_column(0, as_list(genes));
  decode(player, in[0], out[0], in.stride(), 1);
  return as_vector(out.column(0));
}

void Graded::score(const detail::Batch<double>& batch) const {
  constexpr int grades = 3;
  const int player = batch.scene.island.kingdom;
  const auto limits = match_.rules.limits_of(player);
  const auto count = static_cast<int>(limits.size());
  const int width = match_.rules.domains.empty() ? 0 : match_.box.width(player);
  const detail::Array<double> memory(std::size_t{1} * (width + 1 + count + grades) * batch.stride,
                                     0);
  const auto row = [&](int k) { return memory.data() + std::ptrdiff_t{k} * batch.stride; };

  detail::Batch<double> values = batch;
  if (width > 0) {
    decode(player, batch.genes, row(0), batch.stride, batch.count);
    values.genes = row(0);
  }
  match_.objective.score(values);
  if (limits.empty()) {
    return;
  }
  std::transform(batch.fitness, batch.fitness + batch.count, row(width), std::negate());
  values.fitness = row(width + 1);
  match_.objective.amounts(values);
  for (int j = 0; j < count; ++j) {
    const double allowed = context_[first_allowed_[player] + j];
    for (double& amount : std::span(row(width + 1 + j), batch.count)) {
      amount = (limits[j].equality ? std::abs(amount) : amount) - allowed;
    }
  }
  double* const graded = row(width + 1 + count);
  cpu::chosen_isa().broods->grade({{1, count, 0}}, 0, row(width), graded, batch.stride,
                                  batch.count);
  std::copy_n(graded + batch.stride, batch.count, batch.fitness);
}

}  // namespace skerry::games
