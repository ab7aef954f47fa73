#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "skerry/finite.hpp"

namespace skerry::ranks {
class Post;
}  // namespace skerry::ranks

namespace skerry::cli {

/// `post` is null unless this is rank 0 of several.
Exit run_optimize(const OptimizeCommand& command, ranks::Post* post);
Exit run_place(const PlaceCommand& command);
Exit run_shrink(const ShrinkCommand& command);

// `text` is that of the game's file.
Exit run_nash(const NashCommand& command, std::string text);
Exit run_sweep(const NashCommand& command, const std::string& text);
Exit run_finite(const NashCommand& command, const FiniteGame& game);

}  // namespace skerry::cli
