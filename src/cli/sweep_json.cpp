// Rows are written straight to text, as a tree of a million of them would take gigabytes.
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/sweep.hpp"
#include "present/json.hpp"

namespace skerry::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The names that every row repeats, in quotes.
struct Quoted {
  explicit Quoted(const SweepOutcome& outcome) {
    for (const SweepAxis& axis : outcome.sweep.axes) {
      axes.push_back(dump(axis.name));
    }
    for (const Role& role : outcome.sweep.roles) {
      roles.push_back(dump(role.name));
      auto& names = variables.emplace_back();
      for (const Role::Variable& variable : role.variables) {
        names.push_back(dump(variable.name));
      }
    }
    for (const SweepPrice& price : outcome.sweep.price_list) {
      prices.push_back(R"({"constraint":)" + dump(outcome.sweep.constraints[price.constraint]) +
                       (price.player
                            ? R"(,"player":)" + dump(outcome.columns.players[*price.player].name)
                            : "") +
                       R"(,"price":)");
    }
  }

  std::vector<std::string> axes;
  std::vector<std::string> roles;
  std::vector<std::vector<std::string>> variables;
  std::vector<std::string> prices;  ///< The start of each one's object.
};

/// Every value is followed by a comma, which the end of its list or object replaces.
class RowWriter {
 public:
  RowWriter(const SweepOutcome& outcome, const Quoted& quoted, std::string& text, std::size_t row)
      : sweep_(outcome.sweep), columns_(outcome.columns), quoted_(quoted), text_(text), row_(row) {}

  void write() {
    const SweepRow& row = sweep_.rows[row_];
    text_ += R"({"parameters":{)";
    for (std::size_t axis = 0; axis < sweep_.axes.size(); ++axis) {
      key(quoted_.axes[axis]);
      number(sweep_.parameter(row_, axis));
    }
    close('}');
    flag(R"("equilibrium")", row.equilibrium);
    if (const auto failure = sweep_.failures.find(row_); failure != sweep_.failures.end()) {
      text_ += R"("failure":)" + dump(failure->second) + '}';
      return;
    }
    key(R"("profile")");
    row.mixed ? mixed_profile() : pure_profile();
    flag(R"("mixed")", row.mixed);
    flag(R"("approximate")", row.approximate);
    key(R"("payoffs")");
    by_player([&](std::size_t, int player) { number(sweep_.payoffs(row_)[player]); });
    key(R"("regret")");
    number(row.regret);
    text_.append(R"("evidence":")").append(name(row.evidence)).append("\",");
    if (row.evidence == Evidence::proved) {
      key(R"("bound")");
      number(row.bound);
    }
    if (row.variational) {
      flag(R"("variational")", *row.variational);
    }
    prices();
    text_.back() = '}';
  }

 private:
  void key(std::string_view quoted) { text_.append(quoted) += ':'; }
  void flag(std::string_view quoted, bool value) {
    text_.append(quoted) += value ? ":true," : ":false,";
  }
  void close(char bracket) {
    text_.back() = bracket;
    text_ += ',';
  }
  void number(double value) {
    if (std::isfinite(value)) {
      add_number(text_, value);
    }
    text_ += std::isfinite(value) ? "," : "null,";
  }

  /// `element(i)` for those of `count` that the game `has`, or for the only one if there is no
  /// list.
  template <class Has, class F>
  void list_or_one(int count, Has has, F element) {
    if (count == 0) {
      element(0);
      return;
    }
    text_ += '[';
    for (int i = 0; i < count && has(i); ++i) {
      element(i);
    }
    close(']');
  }

  [[nodiscard]] std::span<const double> strategy_of(int player) const {
    return sweep_.profile(row_).subspan(columns_.players[player].first);
  }

  template <class F>
  void members(const Role& role, F of_player) {
    list_or_one(
        role.members, [&](int i) { return !std::isnan(strategy_of(role.first + i).front()); },
        [&](int i) { of_player(role.first + i); });
  }

  template <class F>
  void by_player(F of_player) {
    text_ += '{';
    for (std::size_t r = 0; r < sweep_.roles.size(); ++r) {
      key(quoted_.roles[r]);
      members(sweep_.roles[r], [&](int player) { of_player(r, player); });
    }
    close('}');
  }

  void value(const Role::Variable& variable, std::span<const double> strategy) {
    const std::span<const double> values = strategy.subspan(variable.offset);
    list_or_one(
        variable.size, [&](int k) { return !std::isnan(values[k]); },
        [&](int k) {
          if (variable.labels.empty()) {
            number(values[k]);
          } else {
            text_ += dump(variable.label_of(values[k])) + ',';
          }
        });
  }

  void pure_profile() {
    text_ += '{';
    for (std::size_t r = 0; r < sweep_.roles.size(); ++r) {
      for (std::size_t v = 0; const Role::Variable& variable : sweep_.roles[r].variables) {
        key(quoted_.variables[r][v++]);
        members(sweep_.roles[r], [&](int player) { value(variable, strategy_of(player)); });
      }
    }
    close('}');
  }

  void mixed_profile() {
    by_player([&](std::size_t r, int player) {
      text_ += '[';
      for (const Atom& atom : sweep_.mixtures.at(row_)[player]) {
        text_ += '[';
        number(atom.probability);
        text_ += '{';
        for (std::size_t v = 0; const Role::Variable& variable : sweep_.roles[r].variables) {
          key(quoted_.variables[r][v++]);
          value(variable, atom.strategy);
        }
        close('}');
        close(']');
      }
      close(']');
    });
  }

  void prices() {
    const std::span<const double> all = sweep_.prices(row_);
    bool any = false;
    for (std::size_t j = 0; j < all.size(); ++j) {
      if (sweep_.price_list[j].part > 0 || std::isnan(all[j])) {
        continue;
      }
      int parts = 1;
      while (j + parts < all.size() && sweep_.price_list[j + parts].part > 0 &&
             !std::isnan(all[j + parts])) {
        ++parts;
      }
      text_.append(any ? "" : R"("shadow_prices":[)").append(quoted_.prices[j]);
      any = true;
      list_or_one(
          parts > 1 ? parts : 0, [](int) { return true; }, [&](int i) { number(all[j + i]); });
      close('}');
    }
    if (any) {
      close(']');
    }
  }

  const Sweep& sweep_;
  const SweepColumns& columns_;
  const Quoted& quoted_;
  std::string& text_;
  std::size_t row_;
};

}  // namespace

void print_json(const SweepOutcome& outcome) {
  const Sweep& sweep = outcome.sweep;
  Json head;
  for (const SweepAxis& axis : sweep.axes) {
    head["axes"].push_back(
        {{"name", axis.name}, {"from", axis.from}, {"to", axis.to}, {"steps", axis.steps}});
  }
  head["games"] = sweep.rows.size();
  head["alone"] = sweep.alone;
  present::add_summary(head, outcome.request.options.seed, sweep);
  std::string text = dump(head);
  text.back() = ',';
  print_result(text + "\"sweep\":[\n");
  const Quoted quoted(outcome);
  print_rows(outcome, ",\n", [&](std::string& out, std::size_t row) {
    RowWriter(outcome, quoted, out, row).write();
  });
  print_result("\n]}\n");
}

}  // namespace skerry::cli
