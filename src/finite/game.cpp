#include <fmt/core.h>

#include <algorithm>

#include "engine/require.hpp"
#include "finite/readers.hpp"
#include "io/files.hpp"
#include "skerry/finite.hpp"

namespace skerry {
namespace {

using finite::Description;
using finite::Payoffs;

Description unnamed(Payoffs payoffs) {
  const std::size_t players = payoffs.table().sizes.size();
  return {"", std::vector<std::string>(players), std::vector<std::vector<std::string>>(players),
          std::move(payoffs)};
}

Payoffs payoffs_of(std::initializer_list<const FiniteGame::Matrix*> matrices) {
  const FiniteGame::Matrix& first = **matrices.begin();
  const std::size_t columns = first.empty() ? 0 : first.front().size();
  Payoffs payoffs({static_cast<int>(first.size()), static_cast<int>(columns)});
  std::size_t index = 0;
  for (const FiniteGame::Matrix* matrix : matrices) {
    if (matrix->size() != first.size() ||
        std::ranges::any_of(*matrix, [&](const auto& row) { return row.size() != columns; })) {
      throw Error(fmt::format("each matrix of payoffs needs {} rows of {}", first.size(), columns));
    }
    for (std::size_t column = 0; column < columns; ++column) {
      for (const std::vector<double>& row : *matrix) {
        payoffs.set(index++, Payoffs::keep(row[column]));
      }
    }
  }
  return payoffs;
}

}  // namespace

std::string finite::read_game_text(const std::filesystem::path& path) {
  constexpr std::size_t max_nfg_bytes = std::size_t{256} << 20;
  constexpr std::size_t max_toml_bytes = std::size_t{16} << 20;
  return io::read_file(path, path.extension() == ".nfg" ? max_nfg_bytes : max_toml_bytes);
}

FiniteGame::FiniteGame(Description description)
    : description_(std::make_shared<Description>(std::move(description))) {}

FiniteGame::FiniteGame(const Matrix& first, const Matrix& second)
    : FiniteGame(unnamed(payoffs_of({&first, &second}))) {}

FiniteGame FiniteGame::zero_sum(const Matrix& first) {
  Payoffs payoffs = payoffs_of({&first});
  payoffs.oppose();
  return FiniteGame(unnamed(std::move(payoffs)));
}

FiniteGame FiniteGame::tabulate(std::vector<int> sizes, const Payoff& payoff) {
  Payoffs payoffs(sizes);
  const std::size_t profiles = finite::strides_of(sizes).back();
  std::vector<int> strategies(sizes.size());
  for (std::size_t profile = 0; profile < profiles; ++profile) {
    for (int player = 0; player < std::ssize(sizes); ++player) {
      payoffs.set(player * profiles + profile, Payoffs::keep(payoff(player, strategies)));
    }
    for (std::size_t player = 0; player < sizes.size() && ++strategies[player] == sizes[player];
         ++player) {
      strategies[player] = 0;
    }
  }
  return FiniteGame(unnamed(std::move(payoffs)));
}

FiniteGame FiniteGame::read(const std::filesystem::path& path) {
  return parse(finite::read_game_text(path), path.string());
}

FiniteGame FiniteGame::parse(const std::string& text, const std::string& name) {
  if (auto game = recognise(text, name)) {
    return *game;
  }
  throw Error(fmt::format("{} is neither an .nfg file nor a TOML file of payoff matrices", name));
}

std::optional<FiniteGame> FiniteGame::recognise(const std::string& text, const std::string& name) {
  auto description =
      finite::is_nfg(text, name) ? finite::read_nfg(text, name) : finite::read_matrices(text, name);
  return description ? std::optional(FiniteGame(std::move(*description))) : std::nullopt;
}

int FiniteGame::players() const { return static_cast<int>(description_->players.size()); }

int FiniteGame::strategies(int player) const {
  return description_->payoffs.table().sizes.at(player);
}

double FiniteGame::payoff(int player, std::span<const int> strategies) const {
  const finite::Table& table = description_->payoffs.table();
  detail::require_within("the player", player, 0, players() - 1);
  detail::require_within("the number of strategies", std::ssize(strategies), players(), players());
  std::size_t index = player;
  for (int other = players() - 1; other >= 0; --other) {
    detail::require_within("a strategy", strategies[other], 0, table.sizes[other] - 1);
    index = index * table.sizes[other] + strategies[other];
  }
  return table.payoffs[index];
}

const std::string& FiniteGame::title() const { return description_->title; }

std::string FiniteGame::player_name(int player) const {
  const std::string& name = description_->players.at(player);
  return name.empty() ? std::to_string(player + 1) : name;
}

std::string FiniteGame::strategy_name(int player, int strategy) const {
  const std::vector<std::string>& names = description_->strategies.at(player);
  return names.empty() || names.at(strategy).empty() ? std::to_string(strategy + 1)
                                                     : names[strategy];
}

}  // namespace skerry
