// `skerry nash --sweep`: rows as CSV and as JSON, printed as they are made.
#pragma once

#include <functional>
#include <string>

#include "present/sweep.hpp"

namespace skerry::cli {

using present::SweepColumns;
using present::SweepOutcome;

/// The fewest digits that read back as the same number.
void add_number(std::string& text, double value);

/// Prints the text of each row that is done, with `between` them. Many threads call `add_row`.
void print_rows(const SweepOutcome& outcome, std::string_view between,
                const std::function<void(std::string&, std::size_t)>& add_row);

void print_csv(const SweepOutcome& outcome);
void print_json(const SweepOutcome& outcome);

}  // namespace skerry::cli
