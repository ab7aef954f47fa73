// The genetic algorithms' moves for permutations, whose genes mean nothing one at a time.
#pragma once

#include "coding.hpp"
#include "colony.hpp"

namespace skerry::kernel {

/// Where gene `k` comes from when a run is rearranged. With `move` 0 its first entry moves to its
/// end, with 1 its ends change places, and with 2 or 3 it is reversed.
template <class L, class Word>
SKERRY_INLINE Word origin_of(int k, Word first, Word last, Word move) {
  const Word here = L::word(k);
  const auto at_an_end = here == first || here == last;
  Word from = first + last - here;
  const Word next = here == last ? first : here + L::word(1);
  from = move == L::word(0) ? next : from;
  from = move == L::word(1) && !at_an_end ? here : from;
  return here >= first && here <= last ? from : here;
}

/// Most children take each permutation whole from their mother. If it holds their gene `mutant`, a
/// run from there is rearranged.
template <class Colony, class Word, class Mask>
SKERRY_INLINE void reorder(Colony& colony, const Coding& coding, int i, Word mothers, Word mutant,
                           Mask mutates, Word dice) {
  using Team = typename Colony::Team;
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
      const Word from = origin_of<Team>(k, first, last, move);
      const Word place = Team::multiply(from, colony.stride).low + mothers;
      auto* const gene = colony.brood.gene(k, i);
      Team::store(gene, crossed ? Team::load(gene) : Team::gather(colony.genes, place));
    }
  }
}

}  // namespace skerry::kernel
