#include "engine/isle.hpp"

namespace skerry::detail {

bool Isle::ready() {
  if (!asked && !idle && credit > 0) {
    brood.slack = 0;
    strategy->ask(brood, generation);
    idle = brood.count == 0;
    asked = !idle;
    brood.decode();
  }
  return asked && static_cast<u64>(brood.count) <= credit;
}

void Isle::grade() {
  brood.grade();
  // Of equals the first wins, in whatever order their outputs came.
  if (brood.top() > best.fitness || best_is_new) {
    best = brood.candidate(brood.best());
    best_is_new = true;
  }
}

void Isle::tell() {
  credit -= brood.count;
  spent += brood.count;
  strategy->tell(brood, generation++);
  ++turn;
  asked = false;
  best_is_new = false;
  known.clear();
}

void Isle::archive(Archive& archive) {
  archive("strategy", *strategy);
  archive("asked", asked);
  if (asked) {
    archive("brood", brood);
  }
  archive("idle", idle);
  archive("known", known);
  archive("generation", generation);
  archive("turn", turn);
  archive("credit", credit);
  archive("spent", spent);
  archive("best", best);
  archive("best_is_new", best_is_new);
}

void Ledger::archive(Archive& archive) {
  archive("epochs", epochs);
  archive("generations", generations);
  archive("evaluations", evaluations);
  archive("standing", standing);
  archive("progress_generations", progress_generations);
  archive("progress_evaluations", progress_evaluations);
  archive("barren_epochs", barren_epochs);
}

}  // namespace skerry::detail
