#include "algorithms/descent.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/qp.hpp"

namespace skerry::detail {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr int max_probed_genes = 1 << 21;  ///< In one brood.
constexpr int max_exact_bounds = 60;
constexpr int max_tries = 12;
constexpr int max_slow_steps = 3;

std::vector<int> real_genes(const Space& space) {
  std::vector<int> reals = space.free;
  std::erase_if(reals, [&](int k) { return !space.continuous(k); });
  return reals;
}

}  // namespace

Descent::Descent(const Setting& setting)
    : setting_(setting),
      space_(setting.space),
      reals_(real_genes(space_)),
      size_(static_cast<int>(reals_.size())),
      constraints_(setting.rules.goals.outputs() - 1),
      noise_(setting.options.precision == Precision::f32 ? std::numeric_limits<float>::epsilon()
                                                         : epsilon) {}

void Descent::start(const Candidate& from, double reach) {
  point_ = from;
  reach_ = reach;
  blur_ = setting_.costly ? 1e-3 : 0;
  central_ = false;
  stalls_ = slow_steps_ = probed_ = 0;
  slopes_.setZero(1 + constraints_, size_);
  multipliers_ = penalties_ = margins_ = Vector::Zero(constraints_);
  last_step_.resize(0);
  steps_.clear();
  changes_.clear();
  phase_ = applies() && from.exists() ? Phase::slopes : Phase::done;
}

std::pair<double, double> Descent::probes(int j) const {
  const double x = gene(j);
  const double scale = std::max(std::abs(x), std::min(range(j) / 10, 1.0));
  const double fine = scale * (central_ ? std::cbrt(noise_) / 10 : std::sqrt(noise_));
  const double h = std::min(std::max(fine, blur_ * range(j)), range(j) / 4);
  const double up = std::min(x + h, space_.uppers[reals_[j]]);
  const double down = std::max(x - h, space_.lowers[reals_[j]]);
  if (central_) {
    return {up, down};
  }
  return {up == x + h ? up : down, x};
}

void Descent::ask(Brood& brood) {
  const int each = central_ ? 2 : 1;
  const int genes = std::min(size_ - probed_, std::max(1, max_probed_genes / space_.size()));
  brood.fill(phase_ == Phase::line ? 1 : each * genes, point_.genes);
  if (phase_ == Phase::line) {
    for (int j = 0; const int k : reals_) {
      brood.genes[k][0] = std::clamp(gene(j) + length_ * direction_[j] * range(j), space_.lowers[k],
                                     space_.uppers[k]);
      ++j;
    }
    return;
  }
  for (int i = 0; i < brood.count; ++i) {
    const int j = probed_ + i / each;
    brood.genes[reals_[j]][i] = i % each == 0 ? probes(j).first : probes(j).second;
  }
}

void Descent::tell(const Brood& brood, double rival) {
  if (phase_ == Phase::line) {
    search_line(brood, rival);
    return;
  }
  read_slopes(brood);
  if (probed_ == size_) {
    probed_ = 0;
    learn();
    aim();
  }
}

void Descent::read_slopes(const Brood& brood) {
  const int each = central_ ? 2 : 1;
  for (int i = 0; i < brood.count; i += each, ++probed_) {
    // The point itself stands in for a probe that failed.
    const bool first = brood.violation()[i] < -lost;
    const bool second = central_ && brood.violation()[i + 1] < -lost;
    const auto [a, b] = probes(probed_);
    const double run =
        ((first ? a : gene(probed_)) - (second ? b : gene(probed_))) / range(probed_);
    for (int out = 0; out <= constraints_; ++out) {
      const double own = point_.outputs[out];
      const double slope =
          ((first ? brood.outputs[out][i] : own) - (second ? brood.outputs[out][i + 1] : own)) /
          run;
      slopes_(out, probed_) = std::isfinite(slope) ? slope : 0;
    }
  }
}

Descent::Vector Descent::inverse_hessian_times(Vector v, const Vector& movable) const {
  const auto pairs = static_cast<Eigen::Index>(steps_.size()) / size_;
  const auto pair = [&](const std::vector<double>& all, Eigen::Index i) {
    return Eigen::Map<const Vector>(all.data() + i * size_, size_);
  };
  v = v.cwiseProduct(movable);
  Vector along = Vector::Zero(pairs);
  Vector curvature = Vector::Zero(pairs);
  double scale = 0;
  for (Eigen::Index i = pairs - 1; i >= 0; --i) {
    const auto change = pair(changes_, i).cwiseProduct(movable);
    curvature[i] = pair(steps_, i).dot(change);
    if (curvature[i] > 0) {
      along[i] = pair(steps_, i).dot(v) / curvature[i];
      v -= along[i] * change;
      scale = scale > 0 ? scale : curvature[i] / change.squaredNorm();
    }
  }
  const double slope = slopes_.row(0).transpose().cwiseProduct(movable).norm();
  v *= scale > 0 ? scale : reach_ / (slope > 0 ? slope : 1);
  for (Eigen::Index i = 0; i < pairs; ++i) {
    if (curvature[i] > 0) {
      const double back = pair(changes_, i).dot(v) / curvature[i];
      v += (along[i] - back) * pair(steps_, i).cwiseProduct(movable);
    }
  }
  return v;
}

void Descent::learn() {
  if (last_step_.size() == 0) {
    return;
  }
  Vector change = slopes_.row(0).transpose() +
                  slopes_.bottomRows(constraints_).transpose() * multipliers_ - last_slope_;
  const Vector all = Vector::Ones(size_);
  if (constraints_ > 0) {
    // The Lagrangian may curve the wrong way, so Powell's damping mixes in what was expected.
    const double expected =
        last_step_.squaredNorm() / last_step_.dot(inverse_hessian_times(last_step_, all));
    const double found = last_step_.dot(change) / last_step_.squaredNorm();
    if (found < 0.2 * expected) {
      change += (0.2 * expected - found) * last_step_;
    }
  }
  if (last_step_.dot(change) > 1e-10 * last_step_.norm() * change.norm()) {
    if (const std::size_t memory = size_ <= 100 ? 100 : 20; steps_.size() == memory * size_) {
      steps_.erase(steps_.begin(), steps_.begin() + size_);
      changes_.erase(changes_.begin(), changes_.begin() + size_);
    }
    steps_.insert(steps_.end(), last_step_.begin(), last_step_.end());
    changes_.insert(changes_.end(), change.begin(), change.end());
  }
  last_step_.resize(0);
}

Descent::Vector Descent::excess(const std::vector<double>& outputs) const {
  Vector by = Eigen::Map<const Vector>(outputs.data() + 1, constraints_) + margins_;
  const int equalities = setting_.rules.goals.equalities;
  by.tail(equalities) = by.tail(equalities).cwiseAbs();
  return by.cwiseMax(0);
}

double Descent::merit(const std::vector<double>& outputs) const {
  // From where the objective is undefined, it only seeks the constraints.
  return (std::isfinite(point_.outputs[0]) ? outputs[0] : 0) + penalties_.dot(excess(outputs));
}

void Descent::aim() {
  const Goals& goals = setting_.rules.goals;
  QuadraticProgramme programme{{},           slopes_.row(0),   slopes_.bottomRows(constraints_),
                               {},           goals.equalities, Vector(size_),
                               Vector(size_)};
  Vector movable = Vector::Ones(size_);
  Vector sizes(size_);
  const Vector slope = programme.g + programme.a.transpose() * multipliers_;
  for (int j = 0; const int k : reals_) {
    programme.lower[j] = (space_.lowers[k] - gene(j)) / range(j);
    programme.upper[j] = (space_.uppers[k] - gene(j)) / range(j);
    sizes[j] = std::abs(gene(j)) / range(j) + 1e-6;
    const bool pinned = (slope[j] > 0 ? programme.lower[j] : programme.upper[j]) == 0;
    movable[j++] = pinned && (constraints_ == 0 || size_ > max_exact_bounds) ? 0 : 1;
  }
  programme.inverse = [&](const Vector& v) { return inverse_hessian_times(v, movable); };
  if (constraints_ == 0) {
    direction_ = -programme.inverse(programme.g);
  } else {
    margins_.head(goals.inequalities) =
        100 * noise_ * programme.a.topRows(goals.inequalities).cwiseAbs() * sizes;
    programme.c = Eigen::Map<const Vector>(point_.outputs.data() + 1, constraints_) + margins_;
    auto [step, multipliers] =
        size_ <= max_exact_bounds ? solve(programme) : solve_by_pinning(programme, movable);
    direction_ = std::move(step);
    multipliers_ = std::move(multipliers);
    penalties_ = (2 * multipliers_.cwiseAbs()).cwiseMax(penalties_ / 2 + multipliers_.cwiseAbs());
  }
  last_slope_ = programme.g + programme.a.transpose() * multipliers_;

  // What the linear model says that the whole step gains.
  std::vector<double> expected = point_.outputs;
  Eigen::Map<Vector>(expected.data(), 1 + constraints_) += slopes_ * direction_;
  rate_ = programme.g.dot(direction_) + penalties_.dot(excess(expected) - excess(point_.outputs));
  length_ = std::min(1.0, 1 / direction_.lpNorm<Eigen::Infinity>());
  tries_ = 0;
  leader_length_ = 0;
  phase_ = Phase::line;
  if (!(rate_ < 0) || !direction_.allFinite()) {
    stall();
  }
}

void Descent::search_line(const Brood& brood, double rival) {
  const Candidate trial = brood.candidate(0);
  const double start = merit(point_.outputs);
  const bool usable = trial.exists() && std::isfinite(merit(trial.outputs));
  const double gain = usable ? start - merit(trial.outputs) : lost;
  const bool leads = gain > 0 && (leader_length_ == 0 || gain > start - merit(leader_.outputs));
  // The lowest point of the parabola through what is known, in lengths.
  const double bend = -gain - rate_ * length_;
  const double lowest = bend > 0 ? -rate_ * length_ / (2 * bend) : -lost;
  if (leads) {
    leader_ = trial;
    leader_length_ = length_;
  }
  // A step's slopes cost an evaluation for each gene, so a few more on the line are cheap.
  const bool go_further =
      constraints_ == 0 && lowest > 2 && length_ * direction_.lpNorm<Eigen::Infinity>() < 2;
  const bool refine = constraints_ == 0 && tries_ == 0 && size_ > 3 && std::abs(lowest - 1) > 0.3;
  ++tries_;
  if (leads && (go_further || refine) && tries_ < max_tries) {
    length_ *= std::min(lowest, 8.0);
  } else if (leader_length_ > 0) {
    accept(rival);
  } else if (tries_ < max_tries && -rate_ * length_ > noise_ * std::abs(start)) {
    length_ *= usable ? std::clamp(lowest, 0.1, 0.5) : 0.3;
  } else {
    stall();
  }
}

void Descent::accept(double rival) {
  const double before = merit(point_.outputs);
  const double gain = before - merit(leader_.outputs);
  last_step_.resize(size_);
  for (int j = 0; j < size_; ++j) {
    last_step_[j] = (leader_.genes[reals_[j]] - gene(j)) / range(j);
  }
  blur_ = std::min(blur_, std::max(blur_ / 4, 0.02 * last_step_.lpNorm<Eigen::Infinity>()));
  const bool nearer = leader_.violation < point_.violation / 2;
  point_ = leader_;
  phase_ = Phase::slopes;
  const double behind = rival >= kernel::least_feasible<double> ? before + rival : 0;
  const bool hopeless = gain < 0.07 * behind;
  const bool tiny =
      gain < 50 * noise_ * std::abs(before) || last_step_.lpNorm<Eigen::Infinity>() < noise_ * 1e-3;
  slow_steps_ = (hopeless || tiny) && !nearer ? slow_steps_ + 1 : 0;
  if (slow_steps_ == max_slow_steps) {
    stalls_ += hopeless ? 2 : 0;
    stall();
  } else if (leader_length_ < 1e-4) {
    stall();
  }
}

void Descent::stall() {
  phase_ = ++stalls_ > 2 ? Phase::done : Phase::slopes;
  if (central_) {
    steps_.clear();
    changes_.clear();
    reach_ = 1e-3;
  }
  central_ = true;
  slow_steps_ = 0;
  last_step_.resize(0);
}

void Descent::archive(Archive& archive) {
  archive("phase", phase_);
  archive("point", point_);
  if (phase_ == Phase::done) {
    return;
  }
  slopes_.resize(1 + constraints_, size_);
  archive.fixed("slopes", std::span(slopes_.data(), slopes_.size()));
  archive("reach", reach_);
  archive("blur", blur_);
  archive("central", central_);
  archive("stalls", stalls_);
  archive("slow_steps", slow_steps_);
  archive("probed", probed_);
  archive("multipliers", multipliers_);
  archive("penalties", penalties_);
  archive("margins", margins_);
  archive("last_step", last_step_);
  archive("last_slope", last_slope_);
  archive("steps", steps_);
  archive("changes", changes_);
  archive("direction", direction_);
  archive("rate", rate_);
  archive("length", length_);
  archive("tries", tries_);
  archive("leader", leader_);
  archive("leader_length", leader_length_);
}

}  // namespace skerry::detail
