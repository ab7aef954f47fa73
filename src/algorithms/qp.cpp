#include "algorithms/qp.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace skerry::detail {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

constexpr Index max_active = 1000;
/// Softens the rows just enough for dependent ones to have multipliers.
constexpr double give = 1e-13;

/// Rows are numbered first, then upper bounds, then lower bounds.
class ActiveSet {
 public:
  explicit ActiveSet(const QuadraticProgramme& programme)
      : p_(programme),
        rows_(programme.c.size()),
        size_(programme.g.size()),
        free_step_(-p_.inverse(p_.g)),
        d_(free_step_),
        lengths_(p_.a.rowwise().norm()),
        passed_(rows_ + 2 * size_) {}

  QuadraticSolution run() {
    for (Index turn = 0;
         turn < 10 + 4 * std::min(max_active, rows_ + size_) && count() < max_active; ++turn) {
      const Index worst = most_broken();
      if (worst < 0) {
        break;
      }
      add(worst);
      settle();
    }
    QuadraticSolution solution{d_.cwiseMax(p_.lower).cwiseMin(p_.upper), VectorXd::Zero(rows_)};
    for (const Member& member : members_) {
      if (member.number < rows_) {
        solution.multipliers[member.number] = member.multiplier;
      }
    }
    return solution;
  }

 private:
  struct Member {
    Index number;
    VectorXd normal;
    VectorXd pull;  ///< The inverse times the normal.
    double offset;
    double multiplier;
    std::vector<double> products{};  ///< Of its pull with its own normal and those before.
  };

  [[nodiscard]] Index count() const { return static_cast<Index>(members_.size()); }
  [[nodiscard]] bool is_equality(Index number) const {
    return number < rows_ && number >= rows_ - p_.equalities;
  }

  /// By distance. -1 if none is.
  [[nodiscard]] Index most_broken() const {
    VectorXd excess(rows_ + 2 * size_);
    excess << (p_.c + p_.a * d_).cwiseQuotient(lengths_), d_ - p_.upper, p_.lower - d_;
    Index worst = -1;
    double most = 0;
    for (Index number = 0; number < excess.size(); ++number) {
      const double by = is_equality(number) ? std::abs(excess[number]) + 1e-300 : excess[number];
      if (!passed_[number] && by > most && std::isfinite(by)) {
        worst = number;
        most = by;
      }
    }
    return worst;
  }

  void add(Index number) {
    Member member{number, VectorXd::Zero(size_), {}, 0, 0};
    if (number < rows_) {
      member.normal = p_.a.row(number);
      member.offset = p_.c[number];
    } else {
      const Index k = (number - rows_) % size_;
      const bool upper = number < rows_ + size_;
      member.normal[k] = upper ? 1 : -1;
      member.offset = upper ? -p_.upper[k] : p_.lower[k];
    }
    member.pull = p_.inverse(member.normal);
    passed_[number] = true;
    members_.push_back(std::move(member));
    Member& added = members_.back();
    for (const Member& other : members_) {
      added.products.push_back(other.normal.dot(added.pull));
    }
    factorise(count() - 1, 0);
  }

  /// Column `i` of the Cholesky factor of the members' products, from the row `first` on.
  void factorise(Index i, Index first) {
    if (factor_.rows() <= i) {
      factor_.conservativeResize(2 * i + 8, 2 * i + 8);
    }
    const std::vector<double>& products = members_[i].products;
    for (Index j = first; j < i; ++j) {
      factor_(j, i) =
          (products[j] - factor_.col(j).head(j).dot(factor_.col(i).head(j))) / factor_(j, j);
    }
    const double left = products[i] - factor_.col(i).head(i).squaredNorm();
    factor_(i, i) = std::sqrt(std::max(left, give * products[i]) + 1e-300);
  }

  void drop(Index i) {
    // One that leaves as it comes was broken only by rounding, and stays passed.
    passed_[members_[i].number] = i == count() - 1 && fresh_;
    members_.erase(members_.begin() + i);
    for (Index later = i; later < count(); ++later) {
      members_[later].products.erase(members_[later].products.begin() + i);
      factor_.col(later).head(i) = factor_.col(later + 1).head(i);
    }
    for (Index later = i; later < count(); ++later) {
      factorise(later, i);
    }
  }

  /// Moves the multipliers towards those that meet all members, dropping each that reaches 0.
  void settle() {
    for (fresh_ = true; count() > 0; fresh_ = false) {
      VectorXd excess(count());
      for (Index i = 0; i < count(); ++i) {
        excess[i] = members_[i].offset + members_[i].normal.dot(free_step_);
      }
      const auto factor = factor_.topLeftCorner(count(), count());
      const VectorXd wanted = factor.triangularView<Eigen::Upper>().solve(
          factor.transpose().triangularView<Eigen::Lower>().solve(excess));
      double share = 1;
      Index blocker = -1;
      for (Index i = 0; i < count(); ++i) {
        const double now = members_[i].multiplier;
        if (wanted[i] < 0 && !is_equality(members_[i].number) && now / (now - wanted[i]) < share) {
          share = now / (now - wanted[i]);
          blocker = i;
        }
      }
      for (Index i = 0; i < count(); ++i) {
        members_[i].multiplier += share * (wanted[i] - members_[i].multiplier);
      }
      if (blocker < 0) {
        break;
      }
      drop(blocker);
    }
    d_ = free_step_;
    for (const Member& member : members_) {
      d_ -= member.multiplier * member.pull;
    }
  }

  const QuadraticProgramme& p_;
  Index rows_;
  Index size_;
  VectorXd free_step_;
  VectorXd d_;
  VectorXd lengths_;
  std::vector<bool> passed_;
  bool fresh_ = false;
  std::vector<Member> members_;
  Eigen::MatrixXd factor_;  ///< Upper triangular.
};

}  // namespace

QuadraticSolution solve(const QuadraticProgramme& programme) { return ActiveSet(programme).run(); }

QuadraticSolution solve_by_pinning(QuadraticProgramme programme, VectorXd& movable) {
  constexpr int max_rounds = 30;
  const VectorXd far = VectorXd::Constant(movable.size(), std::numeric_limits<double>::infinity());
  const VectorXd lower = std::exchange(programme.lower, -far);
  const VectorXd upper = std::exchange(programme.upper, far);
  VectorXd pinned = VectorXd::Zero(movable.size());
  for (int round = 1;; ++round) {
    QuadraticSolution solution = solve(programme);
    const VectorXd inside = solution.d.cwiseMax(lower).cwiseMin(upper);
    const auto passes = (inside.array() != solution.d.array()).eval();
    if (round == max_rounds || !passes.any()) {
      solution.d = inside + pinned;
      return solution;
    }
    const VectorXd moved = passes.select(inside, 0);
    pinned += moved;
    programme.c += programme.a * moved;
    movable = passes.select(0, movable);
  }
}

}  // namespace skerry::detail
