// A game's first-order conditions as a field. Each limit adds its price as an unknown, which rises
// while the limit is broken, and which each player subtracts from its slopes.
#include "nash/limits.hpp"
#include "nash/methods.hpp"
#include "nash/newton.hpp"
#include "nash/prices.hpp"

namespace skerry::games {
namespace {

class Conditions final : public Field {
 public:
  Conditions(Match& match, const Vector& start) : board_(match), size_(start.size()) {
    Vector prices;
    Vector scales;
    if (!match.rules.limits.empty()) {
      board_.set(start);
      tangents_ = board_.tangents();
      prices = Stance(board_).fit().prices;
      scales = price_scales(board_);
    }
    const auto joined = [](const Vector& a, const Vector& b) {
      return (Vector(a.size() + b.size()) << a, b).finished();
    };
    lower = joined(match.lower, 0 * scales);
    upper = joined(match.upper, far * scales);
    range = joined(spans_at(match, start), scales);
    for (int k = 0; k < std::ssize(match.rules.domains); ++k) {
      if (match.rules.discrete(k)) {
        lower[k] = upper[k] = start[k];
      }
    }
    for (Eigen::Index j = size_; const Tangent& tangent : tangents_) {
      // A limit on discrete variables alone has no price that would move them.
      upper[j] = !match.rules.domains.empty() && (tangent.slopes == 0).all() ? 0 : upper[j];
      lower[j] = tangent.equality ? -upper[j] : 0;
      ++j;
    }
    origin = joined(start, prices).max(lower).min(upper);
  }

  Vector slopes(const Vector& point) override {
    board_.set(point.head(size_));
    tangents_ = board_.tangents();
    prices_ = point.tail(std::ssize(tangents_));
    return slopes_alone(point);
  }

  Vector slopes_alone(const Vector& moves) override {
    if (tangents_.empty()) {
      return board_.slopes(moves);
    }
    Vector out(moves.size());
    out.head(size_) = board_.slopes(moves.head(size_));
    for (Eigen::Index j = 0; const Tangent& tangent : tangents_) {
      out.segment(tangent.first, tangent.slopes.size()) -= prices_[j] * tangent.slopes;
      out[size_ + j++] = tangent.amount;
    }
    return out;
  }

  Vector origin;

 private:
  Board board_;
  Eigen::Index size_;
  std::vector<Tangent> tangents_;
  Vector prices_;
};

}  // namespace

std::optional<Vector> solve_first_order(Match& match, const Vector& start) {
  Conditions conditions(match, match.clamp(start));
  const std::optional<Vector> rest = find_rest(match, conditions, conditions.origin);
  return rest ? std::optional(made_lawful(match, rest->head(start.size()))) : std::nullopt;
}

}  // namespace skerry::games
