#include "engine/space.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/isa.hpp"
#include "engine/brood.hpp"

namespace skerry::detail {
namespace {

/// Counting ranks on vector lanes is quicker than sorting up to about here.
constexpr int max_counted_permutation = 256;

void rank_by_sorting(const kernel::Locus& locus, kernel::Column<const double> genes,
                     kernel::Column<double> values) {
  std::vector<std::pair<double, int>> order;
  order.reserve(locus.count);
  for (int k = locus.first; k < locus.first + locus.count; ++k) {
    order.emplace_back(genes[k], k);
  }
  std::ranges::sort(order);
  for (int rank = 0; rank < locus.count; ++rank) {
    values[order[rank].second] = rank + 1;
  }
}

}  // namespace

Space::Space(std::span<const Variable> variables) {
  for (const Variable& variable : variables) {
    kernel::Locus locus{variable.kind, size(), variable.count(), variable.bounds};
    if (variable.kind == VariableKind::choice) {
      // In order, so that neighbouring genes have neighbouring values.
      auto sorted = variable.choices;
      std::ranges::sort(sorted);
      locus.values.lower = static_cast<double>(choices.size());
      std::ranges::unique_copy(sorted, std::back_inserter(choices));
      locus.values.upper = static_cast<double>(choices.size() - 1);
    } else if (variable.kind == VariableKind::permutation) {
      locus.values = {1, static_cast<double>(locus.count)};
    }

    auto [lower, upper] = locus.values;
    if (variable.kind == VariableKind::logarithmic) {
      lower = std::log(lower);
      upper = std::log(upper);
    } else if (variable.kind != VariableKind::real && lower < upper) {
      lower -= 0.5;
      upper += 0.5;
    }
    for (int k = 0; k < locus.count; ++k) {
      if (lower < upper) {
        free.push_back(size());
      }
      lowers.push_back(lower);
      uppers.push_back(upper);
      locus_numbers.push_back(static_cast<int>(loci.size()));
    }
    loci.push_back(locus);
    plain = plain && variable.kind == VariableKind::real;
  }
}

bool Space::has(VariableKind kind) const {
  return std::ranges::any_of(free, [&](int k) { return locus(k).kind == kind; });
}

std::vector<double> Space::encode(std::span<const double> values) const {
  std::vector<double> genes(values.begin(), values.end());
  for (int k = 0; k < size(); ++k) {
    const auto [first, last] = locus(k).values;
    if (locus(k).kind == VariableKind::logarithmic) {
      genes[k] = std::clamp(std::log(values[k]), lowers[k], uppers[k]);
    } else if (locus(k).kind == VariableKind::choice) {
      const double* all = choices.data();
      genes[k] = static_cast<double>(
          std::lower_bound(all + static_cast<int>(first), all + static_cast<int>(last), values[k]) -
          all);
    }
  }
  return genes;
}

void Space::decode(const double* genes, double* values, int stride, int count, bool ranked) const {
  for (kernel::Locus each : loci) {
    if (ranked && each.kind == VariableKind::permutation) {
      each.kind = VariableKind::real;
    }
    if (each.kind == VariableKind::permutation && each.count > max_counted_permutation) {
      for (int i = 0; i < count; ++i) {
        rank_by_sorting(each, {genes + i, stride}, {values + i, stride});
      }
    } else {
      cpu::chosen_isa().broods->decode(each, choices.data(), genes, values, stride, count);
    }
  }
}

std::vector<double> Space::decode(std::span<const double> genes) const {
  Rows in(size(), 1);
  const Rows out(size(), 1);
  in.set_column(0, genes);
  decode(in[0], out[0], in.stride(), 1);
  return out.column(0);
}

}  // namespace skerry::detail
