// The shapes of the lambdas that `evolve` and `nash` take. Each name is what a compiler's error
// shows when a lambda has another shape. Many threads call a lambda at once, so it cannot be
// `mutable`.
#pragma once

#include <concepts>
#include <type_traits>

#include "kernel/settings.hpp"
#include "random.hpp"
#include "views.hpp"

namespace skerry {

namespace detail {

template <class F, class Return, class... Arguments>
inline constexpr bool gives = std::is_invocable_r_v<Return, const F&, Arguments...>;

template <class F>
struct Spawned {
  using type = void;
};

template <class F>
  requires std::invocable<const F&, Island, Random&>
struct Spawned<F> {
  using type = std::remove_cvref_t<std::invoke_result_t<const F&, Island, Random&>>;
};

}  // namespace detail

template <class Spawn>
using GenomeOf = typename detail::Spawned<Spawn>::type;

/// `Genome(Island, Random&)`
template <class F>
concept SpawnsGenome = std::is_copy_constructible_v<GenomeOf<F>>;

/// `double(Island, const Genome&, Random&)`, perhaps with `Rivals<Genome>` before the stream.
template <class F, class Genome>
concept EvaluatesGenome = detail::gives<F, double, Island, const Genome&, Random&> ||
                          detail::gives<F, double, Island, const Genome&, Rivals<Genome>, Random&>;

/// `void(Island, Genome&, Random&)`. One that took a copy would silently do nothing.
template <class F, class Genome>
concept ChangesGenomeInPlace = detail::gives<F, void, Island, Genome&, Random&> &&
                               !detail::gives<F, void, Island, Genome, Random&>;

/// `Genome(Island, const Genome&, const Genome&, Random&)`
template <class F, class Genome>
concept CrossesGenomes = detail::gives<F, Genome, Island, const Genome&, const Genome&, Random&>;

/// `int(Island, View<double> fitness, Random&)`
template <class F>
concept SelectsParent = detail::gives<F, int, Island, View<double>, Random&>;

/// `bool(Island, const Genome& champion, double fitness, Random&)`
template <class F, class Genome>
concept JudgesChampion = detail::gives<F, bool, Island, const Genome&, double, Random&>;

/// `double(Island, Variables, Random&)`
template <class F>
concept EvaluatesVariables = detail::gives<F, double, Island, Variables, Random&>;

/// `double(Variables)`, or for a noisy one `double(Variables, Random&)`
template <class F>
concept Payoff =
    detail::gives<F, double, Variables> || detail::gives<F, double, Variables, Random&>;

}  // namespace skerry
