#include "algorithms/cma.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/isa.hpp"

namespace skerry::detail {
namespace {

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

Cma::Cma(const Setting& setting)
    : setting_(setting),
      space_(setting.space),
      size_(static_cast<int>(space_.free.size())),
      diagonal_(size_ > max_full_size) {}

int Cma::usual_population() const {
  return 4 + static_cast<int>(3 * std::log(size_)) + (size_ == 1 ? 2 : 0);
}

auto Cma::draws() const {
  return Eigen::Map<const Matrix, Eigen::Aligned64, Eigen::OuterStride<>>(
      normals_[0], size_, population_, Eigen::OuterStride<>(kernel::round_up(population_, 8)));
}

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
  damping_ = 1 + 2 * std::max(0.0, std::sqrt((mass_ - 1) / (n + 1)) - 1) + step_rate_;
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

void Cma::start(std::span<const double> genes, double step, int population) {
  population_ = population;
  set_rates();
  age_ = 0;
  step_ = step;
  mean_.resize(size_);
  scales_.resize(size_);
  for (int j = 0; const int k : space_.free) {
    mean_[j] = Fold{space_.lowers[k], space_.uppers[k]}.place(genes[k]);
    scales_[j++] = space_.range(k);
  }
  step_path_ = shape_path_ = Eigen::VectorXd::Zero(size_);
  if (diagonal_) {
    covariance_.setOnes(size_, 1);
  } else {
    covariance_.setIdentity(size_, size_);
  }
  factor_ = covariance_;
  history_.clear();
  best_ = best_median_ = lost;
  improved_at_ = 0;
  limit_spreads();
}

void Cma::ask(Brood& brood, const kernel::Moment& moment) {
  const int count =
      kernel::round_up(size_ * kernel::round_up(population_, 8), 2 * kernel::row_multiple);
  normals_.resize(1, count);
  cpu::chosen_isa().broods->normals(moment, normals_[0], count);
  if (diagonal_) {
    steps_ = factor_.col(0).asDiagonal() * draws();
  } else {
    steps_.noalias() = factor_ * draws();
  }
  brood.resize(population_);
  brood.slack = setting_.rules.slack_after(age_ / (5 + size_));
  for (int k = 0, j = 0; k < space_.size(); ++k) {
    if (space_.range(k) == 0) {
      std::fill_n(brood.genes[k], population_, space_.lowers[k]);
      continue;
    }
    const Fold fold{space_.lowers[k], space_.uppers[k]};
    const double* steps = &steps_(j, 0);
    std::transform(steps, steps + population_, brood.genes[k],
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
  Eigen::VectorXd all = n / draws().colwise().squaredNorm().array();
  for (int rank = 0; rank < population_; ++rank) {
    const int i = order_[rank];
    forward[i] = std::max(weights_[rank], 0.0);
    all[i] = all_rate_ * weights_[rank] * (weights_[rank] < 0 ? all[i] : 1);
  }
  const Eigen::VectorXd move = steps_ * forward;
  mean_ += step_ * scales_.cwiseProduct(move);

  const auto gain = [&](double rate) { return std::sqrt(rate * (2 - rate) * mass_); };
  step_path_ = (1 - step_rate_) * step_path_ + gain(step_rate_) * (draws() * forward);
  const double length = step_path_.norm() / (std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)));
  const double filled = 1 - std::pow(1 - step_rate_, 2 * static_cast<double>(age_));
  // While the step size is racing up, the shape waits.
  const bool racing = length > std::sqrt(filled) * (1.4 + 2 / (n + 1));
  shape_path_ = (1 - path_rate_) * shape_path_ + (racing ? 0 : gain(path_rate_)) * move;
  step_ *= std::exp(std::min(1.0, step_rate_ / damping_ * (length - 1)));

  covariance_ *=
      1 - one_rate_ * (racing ? 1 - path_rate_ * (2 - path_rate_) : 1) - all_rate_ * weights_.sum();
  if (diagonal_) {
    covariance_.col(0) += one_rate_ * shape_path_.cwiseAbs2() + steps_.cwiseAbs2() * all;
  } else {
    const Matrix weighted = steps_ * all.asDiagonal();
    covariance_.triangularView<Eigen::Lower>() += weighted * steps_.transpose();
    covariance_.selfadjointView<Eigen::Lower>().rankUpdate(shape_path_, one_rate_);
  }
}

bool Cma::factorise() {
  if (diagonal_) {
    factor_ = covariance_.cwiseSqrt();
    return covariance_.minCoeff() > 0;
  }
  // The shape changes too slowly to need a new factor in every generation.
  if (const auto gap = static_cast<u64>(0.5 / (size_ * (one_rate_ + all_rate_)));
      age_ % (gap + 1) != 0) {
    return true;
  }
  const Eigen::LLT<Eigen::MatrixXd> cholesky(covariance_);
  factor_ = cholesky.matrixL();
  return cholesky.info() == Eigen::Success && factor_.allFinite();
}

bool Cma::limit_spreads() {
  // A whole number must go on trying its neighbours, and seldom enough to leave the rest in peace.
  const double least_whole = 0.5 / std::sqrt(2 * std::log(2.0 + 2 * size_));
  bool moves = false;
  bool any_continuous = false;
  for (int j = 0; const int k : space_.free) {
    const double spread = step_ * scales_[j] * std::sqrt(covariance_(j, diagonal_ ? 0 : j));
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

  const std::size_t window = 5 + 20 * std::min(size_, 200) / population_;
  history_.push_back(top);
  if (history_.size() <= window) {
    return true;
  }
  history_.erase(history_.begin());
  const auto [least, most] = std::ranges::minmax(history_);
  const bool level = !(most - least > 1e-13 * std::abs(most));
  const bool hopeless =
      most - least < 1e-2 * (rival - best_) &&
      (rival < kernel::least_feasible<double>) == (most < kernel::least_feasible<double>);
  return !level && !hopeless && age_ - improved_at_ < 50 + 3 * window;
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
    start(space_.lowers, 1, population_);
  }
  steps_.resize(size_, population_);
  const auto fixed = [&](std::string_view name, auto& matrix) {
    archive.fixed(name, std::span(matrix.data(), matrix.size()));
  };
  fixed("mean", mean_);
  fixed("scales", scales_);
  fixed("step_path", step_path_);
  fixed("shape_path", shape_path_);
  fixed("covariance", covariance_);
  fixed("factor", factor_);
  fixed("steps", steps_);
  archive("normals", normals_);
  archive("age", age_);
  archive("step", step_);
  archive("history", history_);
  archive("best", best_);
  archive("best_median", best_median_);
  archive("improved_at", improved_at_);
}

}  // namespace skerry::detail
