#pragma once

// Debian has no RapidCheck for Windows. There, cases are drawn from a fixed seed and not shrunk.

#if __has_include(<rapidcheck.h>)
#include <rapidcheck.h>
#else
#include <stdexcept>
#define RC_ASSERT(...) ((__VA_ARGS__) ? void() : throw std::logic_error(#__VA_ARGS__))
#define RC_ASSERT_FALSE(...) RC_ASSERT(!(__VA_ARGS__))
#endif

#include <QString>

#include <functional>

namespace qs::test {

/// Checks `property` on 400 cases that `pick` makes. The seed is fixed unless RC_PARAMS is set. A
/// failure is shrunk, and printed.
bool holdsForAny(const std::function<QString()> &pick,
                 const std::function<void(const QString &)> &property);

/// Only `pick` and `property` may call it.
int pickBetween(int low, int high);

} // namespace qs::test
