// What `skerry shrink` gained.
#pragma once

#include "report/account.hpp"
#include "skerry/shrink.hpp"

namespace skerry::present {

struct ShrinkOutcome {
  const ShrinkOptions& options;
  ShrinkResult result;
};

report::Account account_of(const ShrinkOutcome& outcome);
std::string as_json(const ShrinkOutcome& outcome);
std::string as_page(const ShrinkOutcome& outcome);

}  // namespace skerry::present
