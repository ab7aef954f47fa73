// `nash` for games of every kind, and sweeps.
#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "finite/readers.hpp"
#include "options.hpp"
#include "payoffs.hpp"
#include "present/finite.hpp"
#include "present/nash.hpp"
#include "present/sweep.hpp"
#include "skerry/error.hpp"

namespace skerry::python {
namespace {

using Check = std::optional<std::string>;

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::object parse_game(const nb::bytes& bytes, const std::filesystem::path& name) {
  std::string text = string_of(bytes);
  std::optional<FiniteGame> finite;
  std::optional<Game> game;
  {
    const WithoutGil release;
    finite = FiniteGame::recognise(text, name);
    if (!finite) {
      game = Game::parse(std::move(text), name);
    }
  }
  return finite ? nb::cast(std::move(finite)) : nb::cast(std::move(game));
}

/// An axis for the players, and then one for each of them.
FiniteGame tabulate(nb::handle array) {
  const Numbers payoffs(array);
  const std::vector<int> sizes(payoffs.shape().begin() + 1, payoffs.shape().end());
  return FiniteGame::tabulate(sizes, [&, all = payoffs.all()](int player, auto strategies) {
    std::size_t place = player;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      place = place * sizes[i] + strategies[i];
    }
    return all[place];
  });
}

/// It is given its game again for each use, and so keeps none of the caller's functions alive.
struct GameAnswer {
  present::NashRequest request;
  Equilibria result{};
  std::vector<report::Point> history{};

  [[nodiscard]] present::NashOutcome of(const Game& game) const { return {request, game, result}; }

  [[nodiscard]] nb::list profiles() const {
    nb::list list;
    for (const Assessment& each : result.best ? std::span(&*result.best, 1) : result.equilibria) {
      list.append(nb::make_tuple(array_of(each.profile), array_of(each.payoffs)));
    }
    return list;
  }
};

std::vector<Mixture> pure_profile(const Game& game, std::span<const double> x) {
  if (std::ssize(x) != game.variables()) {
    throw Error(fmt::format("the profile has {} numbers, but the game has {} variables", x.size(),
                            game.variables()));
  }
  std::vector<Mixture> mixtures;
  for (int player = 0; player < game.players(); ++player) {
    const auto own = x.subspan(game.first_variable(player), game.box().width(player));
    mixtures.push_back({{1, {own.begin(), own.end()}}});
  }
  return mixtures;
}

/// `check` is None, JSON or an array.
GameAnswer solve(Call& call, const Game& game, const nb::dict& keywords, bool all,
                 nb::handle check) {
  GameAnswer found{nash_request(keywords)};
  found.request.all = all;
  found.request.check = !check.is_none();
  if (call.evaluates_python) {
    found.request.options.threads = 1;
  }
  std::vector<Mixture> profile;
  if (found.request.check) {
    profile = nb::isinstance<nb::str>(check)
                  ? present::read_profile(game, nb::cast<std::string>(check))
                  : pure_profile(game, Numbers(check).all());
  }
  present::NashRequest request = found.request;
  request.options.stop.interrupt = &call.interrupt;
  request.options.progress = [&](const NashProgress& now) {
    report::add_point(found.history, {static_cast<double>(now.evaluations), now.regret});
  };
  call.run([&] { found.result = answer(request, game, profile); });
  return found;
}

struct FiniteAnswer {
  present::NashRequest request;
  FiniteGame game;
  FiniteEquilibria list{};
  std::optional<FiniteAssessment> best{};

  [[nodiscard]] present::FiniteOutcome outcome() const { return {request, game, list, best}; }
};

FiniteAnswer solve_finite(Call& call, const FiniteGame& game, const nb::dict& keywords, bool all,
                          const Check& check) {
  FiniteAnswer found{nash_request(keywords), game};
  found.request.all = all;
  found.request.check = check.has_value();
  present::NashRequest request = found.request;
  request.options.stop.interrupt = check ? nullptr : &call.interrupt;
  call.run([&] {
    present::FiniteOutcome outcome = answer(
        request, game,
        check ? present::read_mixtures(game, *check) : std::vector<std::vector<std::string>>());
    found.list = std::move(outcome.list);
    found.best = std::move(outcome.best);
  });
  return found;
}

struct SweepAnswer {
  present::NashRequest request;
  Sweep sweep{};

  [[nodiscard]] present::SweepOutcome outcome() const { return {request, sweep}; }

  [[nodiscard]] nb::dict keys() const {
    const present::SweepColumns columns(sweep);
    const auto names = [](const std::vector<present::SweepColumns::Column>& some) {
      nb::list list;
      for (const auto& column : some) {
        list.append(column.name);
      }
      return list;
    };
    const Numbers verdicts = Numbers::empty(sweep.rows.size(), 6);
    for (double* next = verdicts.all().data(); const SweepRow& row : sweep.rows) {
      *next++ = row.regret;
      *next++ = row.bound;
      *next++ = static_cast<double>(row.evidence);
      for (const bool flag : {row.equilibrium, row.approximate, row.mixed}) {
        *next++ = flag ? 1 : 0;
      }
    }
    nb::dict keys = summary_of(sweep, request.options.seed);
    keys["values"] = sweep.values;
    keys["numbers"] = array_of(sweep.numbers);
    keys["verdicts"] = verdicts.array();
    keys["variables"] = names(columns.variables);
    keys["players"] = names(columns.players);
    keys["constraints"] = columns.prices;
    return keys;
  }
};

SweepAnswer solve_sweep(Call& call, const nb::bytes& bytes, const std::filesystem::path& name,
                        const std::vector<std::tuple<std::string, double, double, int>>& given,
                        const nb::dict& keywords) {
  SweepAnswer found{nash_request(keywords)};
  SweepOptions options{found.request.options};
  options.nash.stop.interrupt = &call.interrupt;
  std::vector<SweepAxis> axes;
  axes.reserve(given.size());
  for (const auto& [parameter, from, to, steps] : given) {
    axes.push_back({parameter, from, to, steps});
  }
  const std::string text = string_of(bytes);
  call.run([&] { found.sweep = sweep_text(text, name, axes, options); });
  return found;
}

template <class Answer>
nb::class_<Answer> bind_answer(nb::module_& module, const char* name) {
  return nb::class_<Answer>(module, name)
      .def("message",
           [](const Answer& self) { return text_of(account_of(self.outcome()).verdict); })
      .def("text", [](const Answer& self) { return text_of(as_text(account_of(self.outcome()))); })
      .def("page", [](const Answer& self) { return text_of(as_page(self.outcome())); });
}

}  // namespace

void bind_games(nb::module_& module) {
  nb::class_<Game>(module, "Game").doc() = "A game whose players choose numbers.";
  nb::class_<FiniteGame>(module, "FiniteGame").def_static("tabulate", tabulate);
  nb::class_<GameBuilder>(module, "GameBuilder")
      .def(nb::init<>())
      .def("add_role", &GameBuilder::add_role, nb::keep_alive<1, 6>(), nb::keep_alive<1, 7>(),
           nb::keep_alive<1, 8>())
      .def("build", &GameBuilder::build, nb::keep_alive<0, 1>());
  module.def("read_game", [](const std::filesystem::path& path) {
    const std::string text = finite::read_game_text(path);
    return nb::bytes(text.data(), text.size());
  });
  module.def("parse_game", parse_game);

  nb::class_<GameAnswer>(module, "GameAnswer")
      .def("profiles", &GameAnswer::profiles)
      .def("json", [](const GameAnswer& self, const Game& game) { return as_json(self.of(game)); })
      .def("words",
           [](const GameAnswer& self, const Game& game) {
             const report::Account account = account_of(self.of(game));
             return nb::make_tuple(text_of(account.verdict), text_of(as_text(account)));
           })
      .def("page", [](const GameAnswer& self, Call& call, const Game& game) {
        std::string page;
        call.run([&] { page = as_page(self.of(game), self.history); });
        return text_of(page);
      });
  module.def("solve", solve, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());

  bind_answer<FiniteAnswer>(module, "FiniteAnswer").def("json", [](const FiniteAnswer& self) {
    return as_json(self.outcome());
  });
  module.def("solve_finite", solve_finite, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());

  bind_answer<SweepAnswer>(module, "SweepAnswer").def("keys", &SweepAnswer::keys);
  module.def("sweep", solve_sweep);
}

}  // namespace skerry::python
