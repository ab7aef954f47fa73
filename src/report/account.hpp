// A result in words, for a terminal and a page alike.
#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"
#include "skerry/result.hpp"

namespace skerry::report {

struct Account {
  std::string title;
  std::string verdict;
  Rows rows;
  std::vector<std::string> notes;
};

std::string as_text(const Account& account);

/// The start of a page, headed `untitled` if the account has no title.
Page page_of(const Account& account, std::string_view untitled);

/// A number to so many digits.
std::string figure(double value, int digits);

/// A sentence on the work that a search did.
std::string effort(const Summary& summary, std::uint64_t seed);

}  // namespace skerry::report
