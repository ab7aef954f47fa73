#include "nash/atoms.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "nash/newton.hpp"
#include "nash/tidy.hpp"

namespace skerry::games {
namespace {

/// For each player, the unknowns are each atom's variables and probability, and then the height of
/// its peaks. A probability rises while its atom is above that height, and the height while the
/// probabilities add up to more than 1.
class Peaks final : public Field {
 public:
  Peaks(Match& match, const Mixtures& start) : match_(match), start_(start) {
    const Standoff standoff(match, start);
    heights_ = standoff.payoffs();
    const Vector stakes = standoff.stakes();
    std::array<std::vector<double>, 4> columns;
    const auto add = [&](double value, double low, double high, double scale) {
      for (std::size_t c = 0; const double entry : {value, low, high, scale}) {
        columns.at(c++).push_back(entry);
      }
    };
    Seat seat(standoff.board().match);
    for (int player = 0; player < match.players; ++player) {
      first_.push_back(std::ssize(columns[0]));
      seat.sit(player, standoff.board().profile().data(), nullptr);
      const bool mixes = start[player].size() > 1;
      for (const Atom& atom : start[player]) {
        const Vector strategy = as_vector(atom.strategy);
        // An atom on a limit stays there, and the oracle improves on it.
        const bool held = std::ranges::any_of(seat.tangents(strategy), [&](const Tangent& limit) {
          return limit.equality || limit.amount > -1e-3 * limit.reach(seat.range());
        });
        for (int k = 0; k < seat.width(); ++k) {
          const bool fixed = held || seat.discrete(k);
          add(strategy[k], fixed ? strategy[k] : seat.lower()[k],
              fixed ? strategy[k] : seat.upper()[k], seat.range()[k]);
        }
        add(atom.probability, mixes ? 0 : atom.probability, mixes ? 2 : atom.probability, 1);
      }
      const double stake = stakes[player] > 0 ? stakes[player] : 1;
      add(0, mixes ? -far * stake : 0, mixes ? far * stake : 0, stake);
    }
    origin = as_vector(columns[0]);
    lower = as_vector(columns[1]);
    upper = as_vector(columns[2]);
    range = as_vector(columns[3]);
  }

  [[nodiscard]] Mixtures mixtures_at(const Vector& point) const {
    Mixtures mixtures = start_;
    for (int player = 0; player < match_.players; ++player) {
      const int width = match_.box.width(player);
      for (Eigen::Index at = first_[player]; Atom & atom : mixtures[player]) {
        atom = {point[at + width], as_list(point.segment(at, width))};
        at += width + 1;
      }
      normalise(mixtures[player]);
    }
    return mixtures;
  }

  Vector slopes(const Vector& point) override {
    standoff_ = std::make_unique<Standoff>(match_, mixtures_at(point));
    held_ = point;
    return slopes_alone(point);
  }

  Vector slopes_alone(const Vector& moves) override {
    Vector out(moves.size());
    standoff_->board().each_player(Seat::capacity, [&](Seat& seat) {
      const int player = seat.player();
      const int width = seat.width();
      const Eigen::Index height = first_[player] + std::ssize(start_[player]) * (width + 1);
      out[height] = -1;
      for (Eigen::Index at = first_[player]; at < height; at += width + 1) {
        seat.slopes(moves.segment(at, width), out.segment(at, width));
        out[at + width] =
            seat.raw_payoff(held_.segment(at, width)) - heights_[player] - held_[height];
        out[height] += held_[at + width];
      }
    });
    return out;
  }

  Vector origin;

 private:
  Match& match_;
  const Mixtures& start_;
  Vector heights_;  ///< At the start. The unknown heights are measured from these.
  std::vector<Eigen::Index> first_;
  std::unique_ptr<Standoff> standoff_;
  Vector held_;
};

}  // namespace

int atoms_in(const Mixtures& mixtures) {
  std::size_t count = 0;
  for (const Mixture& mixture : mixtures) {
    count += mixture.size();
  }
  return static_cast<int>(count);
}

Mixtures merge_atoms(const Match& match, const Mixtures& mixtures, double radius, bool relative) {
  Mixtures merged(mixtures.size());
  for (int player = 0; player < match.players; ++player) {
    Vector reach = radius * match.part(match.range, player);
    for (int k = 0; k < reach.size(); ++k) {
      reach[k] = match.rules.discrete(match.box.offsets[player] + k) ? 0 : reach[k];
    }
    Mixture atoms = mixtures[player];
    std::ranges::sort(atoms, std::greater(),
                      [](const Atom& atom) { return std::tie(atom.probability, atom.strategy); });
    for (const Atom& atom : atoms) {
      const Vector within =
          relative ? Vector(reach.min(radius * as_vector(atom.strategy).abs())) : reach;
      const auto way_from = [&](const Atom& other) -> Vector {
        return as_vector(atom.strategy) - as_vector(other.strategy);
      };
      const auto near = std::ranges::find_if(merged[player], [&](const Atom& other) {
        return (way_from(other).abs() <= within).all();
      });
      if (near == merged[player].end()) {
        merged[player].push_back(atom);
        continue;
      }
      near->probability += atom.probability;
      near->strategy = as_list(as_vector(near->strategy) +
                               atom.probability / near->probability * way_from(*near));
    }
  }
  return merged;
}

std::optional<Mixtures> sharpen_atoms(Match& match, const Mixtures& mixtures) {
  Peaks peaks(match, mixtures);
  const std::optional<Vector> rest =
      peaks.range.isFinite().all() ? find_rest(match, peaks, peaks.origin) : std::nullopt;
  if (!rest) {
    return std::nullopt;
  }
  return tidy_atoms(match, merge_atoms(match, peaks.mixtures_at(*rest), 1e-9));
}

Mixtures tidy_atoms(const Match& match, Mixtures mixtures) {
  constexpr double last_bits = 1e-14;
  for (int player = 0; player < match.players; ++player) {
    Mixture& mixture = mixtures[player];
    std::erase_if(mixture, [](const Atom& atom) { return atom.probability <= last_bits; });
    normalise(mixture);
    for (Atom& atom : mixture) {
      atom.probability = roundest(atom.probability, last_bits * atom.probability);
      for (int k = match.box.offsets[player]; double& value : atom.strategy) {
        const double radius =
            last_bits * std::max(std::abs(value), 0.1 * std::min(match.range[k], 1.0));
        value = match.rules.discrete(k)
                    ? value
                    : std::clamp(roundest(value, radius), match.lower[k], match.upper[k]);
        ++k;
      }
    }
    std::ranges::sort(mixture, {}, &Atom::strategy);
  }
  return mixtures;
}

}  // namespace skerry::games
