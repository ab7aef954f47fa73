// The genetic algorithm's moves for permutations, whose genes mean nothing one at a time.
#pragma once

#include "coding.hpp"
#include "colony.hpp"

namespace skerry::kernel {

/// Most children take each permutation whole from their mother. If it holds their gene `mutant`, a
/// run from there is reversed, or its first entry moves to its end, or its ends change places.
template <class Colony, class Word, class Mask>
SKERRY_INLINE void reorder(Colony& colony, const Coding& coding, int i, Word mothers, Word mutant,
                           Mask mutates, Word dice) {
  using Team = typename Colony::Team;
  const Word one = Team::word(1);
  for (const Locus* locus = coding.loci; locus != coding.loci + coding.count; ++locus) {
    if (locus->kind != VariableKind::permutation) {
      continue;
    }
    const int end = locus->first + locus->count;
    const Word other = pick<Team>(dice, locus->count).index + Team::word(locus->first);
    const auto moves =
        both(mutates, both(mutant >= Team::word(locus->first), mutant < Team::word(end)));
    const Word first = moves ? lesser(mutant, other) : other;
    const Word last = moves ? greater(mutant, other) : other;
    const Word move = dice & Team::word(3);
    const auto crossed = (dice & Team::word(0x1c)) == Team::word(0);
    for (int k = locus->first; k < end; ++k) {
      const Word here = Team::word(k);
      const auto at_an_end = here == first || here == last;
      Word from = first + last - here;
      from = move == Team::word(0) ? (here == last ? first : here + one) : from;
      from = move == one && !at_an_end ? here : from;
      from = here >= first && here <= last ? from : here;
      const Word place = Team::multiply(from, colony.stride).low + mothers;
      auto* const gene = colony.brood.gene(k, i);
      Team::store(gene, crossed ? Team::load(gene) : Team::gather(colony.genes, place));
    }
  }
}

}  // namespace skerry::kernel
