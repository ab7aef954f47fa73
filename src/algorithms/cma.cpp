#include "algorithms/cma.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/isa.hpp"

namespace skerry::detail {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Shape = cpu::MatrixProduct::Shape;

auto view(const Rows& rows, int columns) {
  return Eigen::Map<Matrix, Eigen::Aligned64, Eigen::OuterStride<>>(
      rows[0], rows.rows(), columns, Eigen::OuterStride<>(rows.stride()));
}

void multiply(Shape shape, const Rows& left, int inner, const Rows& right, int columns,
              const Rows& to) {
  cpu::chosen_isa().broods->multiply({shape, to.rows(), inner, columns, left[0], left.stride(),
                                      right[0], right.stride(), to[0], to.stride()});
}

std::vector<int> genes_to_move(const Space& space, bool reorders) {
  std::vector<int> genes = space.free;
  std::erase_if(
      genes, [&](int k) { return !reorders && space.locus(k).kind == VariableKind::permutation; });
  return genes;
}

/// The strategy has no bounds. Its line is folded into a gene's range, with each fold rounded off
/// by a parabola, so that an optimum on a bound is as smooth as any other.
struct Fold {
  double lower;
  double upper;
  double margin = (upper - lower) / 20;

  [[nodiscard]] double gene(double x) const {
    if (x >= lower + margin && x <= upper - margin) {
      return x;
    }
    const double length = upper - lower + 2 * margin;
    const double along = std::abs(std::remainder(x - (lower - margin), 2 * length));
    const double from_end = std::min(along, length - along);
    const double inside =
        from_end < 2 * margin ? from_end / margin * from_end / 4 : from_end - margin;
    return along < length / 2 ? lower + inside : upper - inside;
  }

  [[nodiscard]] double place(double gene) const {
    const double inside = std::min(gene - lower, upper - gene);
    const double outward =
        inside < margin ? inside + margin - 2 * margin * std::sqrt(inside / margin) : 0;
    return gene - lower < upper - gene ? gene - outward : gene + outward;
  }
};

}  // namespace

Cma::Cma(const Setting& setting, const Temper& temper)
    : setting_(setting),
      space_(setting.space),
      temper_(temper),
      genes_(genes_to_move(space_, temper.reorders)),
      size_(static_cast<int>(genes_.size())),
      diagonal_(size_ > max_full_size) {}

void Cma::set_rates() {
  const double n = size_;
  weights_ = std::log((population_ + 1) / 2.0) -
             Eigen::ArrayXd::LinSpaced(population_, 1, population_).log();
  auto good = weights_.head(population_ / 2);
  auto bad = weights_.tail(population_ - population_ / 2);
  mass_ = good.sum() * good.sum() / good.squaredNorm();
  const double bad_mass = bad.sum() * bad.sum() / bad.squaredNorm();
  const double haste = diagonal_ ? (n + 2) / 3 : 1;
  step_rate_ = (mass_ + 2) / (n + mass_ + 3);
  damping_ =
      temper_.damping * (1 + 2 * std::max(0.0, std::sqrt((mass_ - 1) / (n + 1)) - 1) + step_rate_);
  path_rate_ = diagonal_ ? (1 + 1 / n + mass_ / n) / (std::sqrt(n) + 1 / n + 2 * mass_ / n)
                         : (4 + mass_ / n) / (n + 4 + 2 * mass_ / n);
  one_rate_ = haste * 2 / ((n + 1.3) * (n + 1.3) + mass_);
  all_rate_ =
      std::min(1 - one_rate_, haste * 2 * (mass_ - 1.75 + 1 / mass_) / ((n + 2) * (n + 2) + mass_));
  good /= good.sum();
  // The last limit keeps the covariance positive definite.
  bad *= std::min({1 + one_rate_ / all_rate_, 1 + 2 * bad_mass / (mass_ + 2),
                   (1 - one_rate_ - all_rate_) / ((diagonal_ ? 25 : n) * all_rate_)}) /
         -bad.sum();
}

void Cma::start(std::span<const double> genes, double step, double growth) {
  constexpr int max_genes = 1 << 24;
  const int usual =
      setting_.options.population.value_or(std::max(6, 4 + static_cast<int>(3 * std::log(size_))));
  population_ = static_cast<int>(
      std::min<double>(usual * growth, std::max(usual, max_genes / space_.size())));
  set_rates();
  age_ = 0;
  origin_.assign(genes.begin(), genes.end());
  step_ = step;
  mean_.resize(size_);
  scales_.resize(size_);
  for (int j = 0; const int k : genes_) {
    mean_[j] = Fold{space_.lowers[k], space_.uppers[k]}.place(genes[k]);
    scales_[j++] = space_.range(k);
  }
  step_path_ = shape_path_ = Eigen::VectorXd::Zero(size_);
  for (Rows* matrix : {&covariance_, &factor_}) {
    matrix->resize(diagonal_ ? 1 : size_, size_);
    view(*matrix, matrix->stride()).setConstant(diagonal_ ? 1 : 0);
    view(*matrix, size_).diagonal().setOnes();
  }
  draws_.resize(size_, population_ + 1);
  steps_.resize(size_, population_ + 1);
  history_.clear();
  best_ = best_median_ = lost;
  improved_at_ = 0;
  limit_spreads();
}

void Cma::ask(Brood& brood, const kernel::Moment& moment) {
  const auto& routines = *cpu::chosen_isa().broods;
  routines.normals(moment, draws_[0], size_, draws_.stride(), population_);
  if (diagonal_) {
    view(steps_, population_) =
        view(factor_, size_).row(0).asDiagonal() * view(draws_, population_);
  } else {
    multiply(Shape::lower_left, factor_, size_, draws_, population_, steps_);
  }
  if (size_ < space_.size()) {
    brood.fill(population_, origin_);
  } else {
    brood.resize(population_);
  }
  brood.slack = setting_.rules.slack_after(age_ / (5 + size_));
  for (int j = 0; const int k : genes_) {
    const Fold fold{space_.lowers[k], space_.uppers[k]};
    std::transform(steps_[j], steps_[j] + population_, brood.genes[k],
                   [fold, mean = mean_[j], unit = step_ * scales_[j]](double step) {
                     return fold.gene(mean + unit * step);
                   });
    ++j;
  }
}

void Cma::adapt() {
  const double n = size_;
  Eigen::VectorXd forward = Eigen::VectorXd::Zero(population_);
  // A bad step counts as if it had the usual length.
  const auto draws = view(draws_, population_);
  Eigen::VectorXd all = Eigen::VectorXd::Zero(population_ + 1);
  for (int j = 0; j < size_; ++j) {
    all.head(population_) += draws.row(j).cwiseAbs2();
  }
  for (int rank = 0; rank < population_; ++rank) {
    const int i = order_[rank];
    forward[i] = std::max(weights_[rank], 0.0);
    all[i] = all_rate_ * weights_[rank] * (weights_[rank] < 0 ? n / all[i] : 1);
  }
  const Eigen::VectorXd move = view(steps_, population_) * forward;
  mean_ += step_ * scales_.cwiseProduct(move);

  const auto gain = [&](double rate) { return std::sqrt(rate * (2 - rate) * mass_); };
  step_path_ = (1 - step_rate_) * step_path_ + gain(step_rate_) * (draws * forward);
  const double length = step_path_.norm() / (std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)));
  const double filled = 1 - std::pow(1 - step_rate_, 2 * static_cast<double>(age_));
  // While the step size is racing up, the shape waits.
  const bool racing = length > std::sqrt(filled) * (1.4 + 2 / (n + 1));
  shape_path_ = (1 - path_rate_) * shape_path_ + (racing ? 0 : gain(path_rate_)) * move;
  step_ *= std::exp(std::min(1.0, step_rate_ / damping_ * (length - 1)));

  view(covariance_, size_) *=
      1 - one_rate_ * (racing ? 1 - path_rate_ * (2 - path_rate_) : 1) - all_rate_ * weights_.sum();
  // The path counts as one more step.
  auto steps = view(steps_, population_ + 1);
  steps.col(population_) = shape_path_;
  all[population_] = one_rate_;
  if (diagonal_) {
    view(covariance_, size_).row(0) += steps.cwiseAbs2().lazyProduct(all);
  } else {
    weighted_.resize(population_ + 1, size_);
    view(weighted_, size_) = all.asDiagonal() * steps.transpose();
    multiply(Shape::lower_sum, steps_, population_ + 1, weighted_, size_, covariance_);
  }
}

bool Cma::factorise() {
  auto covariance = view(covariance_, size_);
  auto factor = view(factor_, size_);
  if (diagonal_) {
    factor = covariance.cwiseSqrt();
    return covariance.minCoeff() > 0;
  }
  // The shape changes too slowly to need a new factor in every generation.

  if (const auto gap = static_cast<u64>(0.03 / (one_rate_ + all_rate_)); age_ % (gap + 1) != 0) {
    return true;
  }
  const Eigen::LLT<Eigen::MatrixXd> cholesky(covariance);
  factor = cholesky.matrixL();
  return cholesky.info() == Eigen::Success && factor.diagonal().allFinite();
}

bool Cma::limit_spreads() {
  // A whole number must go on trying its neighbours, and seldom enough to leave the rest in peace.
  const double least_whole = 0.5 / std::sqrt(2 * std::log(2.0 + 2 * size_));
  bool moves = false;
  bool any_continuous = false;
  for (int j = 0; const int k : genes_) {
    const double spread = step_ * scales_[j] * std::sqrt(variance(j));
    const double most = space_.range(k) / 2;
    scales_[j] *= std::clamp(spread, space_.continuous(k) ? 0 : least_whole, most) / spread;
    if (space_.continuous(k)) {
      any_continuous = true;
      moves = moves || spread > std::max(1e-15 * std::abs(mean_[j]), 1e-20 * most);
    }
    ++j;
  }
  return (moves || !any_continuous) && scales_.allFinite() && step_ > 1e-100 && step_ < 1e100;
}

bool Cma::is_improving(const Brood& brood, double rival) {
  const double top = brood.fitness()[order_.front()];
  const double median = brood.fitness()[order_[population_ / 2]];
  if (top == lost && best_ == lost) {
    return false;
  }
  if (brood.slack > 0) {
    improved_at_ = age_;
    return true;
  }
  if (top > best_ || median > best_median_) {
    improved_at_ = age_;
  }
  best_ = std::max(best_, top);
  best_median_ = std::max(best_median_, median);

  const auto window =
      static_cast<std::size_t>(5 + temper_.window * std::min(size_, 200) / population_);
  history_.push_back(top);
  if (history_.size() <= window) {
    return true;
  }
  history_.erase(history_.begin());
  const auto [least, most] = std::ranges::minmax(history_);
  const bool level = !(most - least > 1e-13 * std::abs(most));
  const bool hopeless =
      most - least < temper_.hope * (rival - best_) &&
      (rival < kernel::least_feasible<double>) == (most < kernel::least_feasible<double>);
  return !level && !hopeless && age_ - improved_at_ < temper_.stagnation + 3 * window;
}

bool Cma::tell(const Brood& brood, double rival) {
  order_.resize(population_);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, std::greater(),
                    [fitness = brood.fitness()](int i) { return fitness[i]; });
  ++age_;
  adapt();
  return is_improving(brood, rival) && factorise() && limit_spreads();
}

void Cma::archive(Archive& archive) {
  archive("population", population_);
  if (population_ == 0) {
    return;
  }
  if (archive.loading()) {
    Archive::require(population_ > 1);
    set_rates();
  }
  archive("origin", origin_);
  archive("mean", mean_);
  archive("scales", scales_);
  archive("step_path", step_path_);
  archive("shape_path", shape_path_);
  archive("covariance", covariance_);
  archive("factor", factor_);
  archive("steps", steps_);
  archive("draws", draws_);
  archive("age", age_);
  archive("step", step_);
  archive("history", history_);
  archive("best", best_);
  archive("best_median", best_median_);
  archive("improved_at", improved_at_);
}

}  // namespace skerry::detail
