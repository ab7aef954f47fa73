// From a file to a finite game. An `Error` gives the line and column of any fault.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "finite/payoffs.hpp"

namespace skerry::finite {

/// The text of a game of any kind, read once because it may be a pipe.
std::string read_game_text(const std::filesystem::path& path);

/// By the name or by the first word.
bool is_nfg(std::string_view text, const std::filesystem::path& name);
Description read_nfg(std::string text, std::string name);

/// None if it is another kind of game.
std::optional<Description> read_matrices(const std::string& text, std::string name);

}  // namespace skerry::finite
