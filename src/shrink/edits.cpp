#include "shrink/edits.hpp"

#include <ranges>

namespace skerry::shrinking {
namespace {

constexpr double weight_of_lore = 12;  // In trials.
constexpr double least_promise = 0.0002;

/// Passes come first in an order.
std::size_t passes_in(const Order& order) { return std::ranges::count_if(order, is_pass); }

auto at(auto& order, std::size_t place) {
  return order.begin() + static_cast<std::ptrdiff_t>(place);
}

/// Late places are cheaper, and less often undone.
std::size_t late_place(const Order& order, Random& random) {
  const std::size_t places = passes_in(order) + 1;
  const std::size_t first = random.below(places);
  return random.chance(0.3) ? places - 1 : std::max(first, random.below(places));
}

template <class Matches>
std::optional<std::size_t> any_place(const Order& order, Random& random, Matches matches) {
  std::optional<std::size_t> chosen;
  for (std::size_t place = 0, found = 0; place < order.size(); ++place) {
    if (matches(order[place]) && random.below(++found) == 0) {
      chosen = place;
    }
  }
  return chosen;
}

Order with_word(Order order, const std::string& word, const Order& needed, Random& random) {
  if (!is_pass(word)) {
    const std::size_t end = order.size();
    return toggled(std::move(order), word, end);
  }
  const auto kin =
      any_place(order, random, [&](auto& each) { return stem_of(each) == stem_of(word); });
  const bool acts = kin && std::ranges::find(needed, order[*kin]) != needed.end();
  if (!kin || !acts || random.chance(0.25)) {
    order.insert(at(order, late_place(order, random)), word);
  } else if (order[*kin] == word) {
    order.erase(at(order, *kin));
  } else {
    order[*kin] = word;
  }
  return order;
}

}  // namespace

Edits::Edits(Lore lore) : lore(std::move(lore)) {
  const auto add = [&](Way way, std::size_t index, double promise) {
    edits_.push_back(
        {way, index, std::max(promise, least_promise) * weight_of_lore, weight_of_lore});
  };
  for (std::size_t i = 0; const Word& word : this->lore.for_functions) {
    add(Way::word, i++, word.promise);
  }
  for (std::size_t i = 1; i < this->lore.starts.size(); ++i) {
    add(Way::start, i, 0.02 / static_cast<double>(i));
  }
  for (const Way way : {Way::drop, Way::shift, Way::adopt, Way::splice, Way::borrow}) {
    add(way, 0, 0.002);
  }
}

std::size_t Edits::choose(Tried& tried, Random& random) const {
  tried.resize(edits_.size());
  std::size_t best = 0;
  double record = -1;
  for (std::size_t i = 0; i < edits_.size(); ++i) {
    const double worth =
        edits_[i].gain / edits_[i].cost / (1 + (tried[i] * tried[i])) * random.uniform(0.4, 1);
    if (worth > record) {
      record = worth;
      best = i;
    }
  }
  // The fewer forms an edit has, the less there is to gain by trying it again.
  const Edit& edit = edits_[best];
  if (edit.way == Way::word) {
    tried[best] += is_pass(lore.for_functions[edit.index].text) ? 1.5F : 5;
  } else {
    tried[best] += edit.way == Way::start ? 20 : 0.1F;
  }
  return best;
}

Order Edits::apply(std::size_t edit, Order order, const Order& needed, const Order& migrant,
                   Random& random) const {
  const auto [way, index, gain, cost] = edits_[edit];
  switch (way) {
    case Way::word:
      return with_word(std::move(order), lore.for_functions[index].text, needed, random);
    case Way::start:
      return lore.starts[index];
    case Way::adopt:
      return migrant;
    case Way::borrow:
      return migrant.empty() ? order
                             : with_word(std::move(order), migrant[random.below(migrant.size())],
                                         needed, random);
    case Way::splice: {
      const double cut = random.uniform();
      const auto share = [&](const Order& of) {
        return static_cast<std::size_t>(cut * static_cast<double>(passes_in(of) + 1));
      };
      const auto rest = order.erase(at(order, share(order)), at(order, passes_in(order)));
      order.insert(rest, at(migrant, share(migrant)), at(migrant, passes_in(migrant)));
      return order;
    }
    default:
      const auto place = any_place(order, random, [&, way = way](const std::string& word) {
        return std::ranges::find(needed, word) != needed.end() &&
               (way == Way::drop || is_pass(word));
      });
      if (place) {
        std::string word = std::move(order[*place]);
        order.erase(at(order, *place));
        if (way == Way::shift) {
          order.insert(at(order, random.below(passes_in(order) + 1)), std::move(word));
        }
      }
      return order;
  }
}

void Edits::learn(const Outcome& outcome) {
  edits_[outcome.edit].gain += outcome.gain;
  edits_[outcome.edit].cost += outcome.cost;
}

}  // namespace skerry::shrinking
