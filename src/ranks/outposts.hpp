// Islands that ask and tell, shared out. Each rank breeds and evaluates its own. Their whole state
// travels only when they settle, for a checkpoint, and when they are called home.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/fleet.hpp"
#include "ranks/berth.hpp"
#include "ranks/packet.hpp"

namespace skerry::ranks {

/// `Fleet::settle`.
std::unique_ptr<detail::Outposts> settle(Berth& berth, std::span<detail::Isle> isles,
                                         const detail::Evaluator& evaluator, u64 credit);

/// The islands of another rank than 0. Each function answers the order of its name.
class Outpost {
 public:
  explicit Outpost(Berth& berth) : berth_(berth) {}

  std::string settle(Reader order);
  std::string spend(Reader order);
  std::string fetch(Reader order);

 private:
  void catch_up(Reader& order);

  Berth& berth_;
  detail::Evaluator* evaluator_ = nullptr;
  std::vector<detail::Isle> isles_;
};

}  // namespace skerry::ranks
