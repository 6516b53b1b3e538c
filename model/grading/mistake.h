#pragma once

#include <QString>

#include <string>

namespace qs {

/// The cause of what a program has done wrong.
struct Mistake
{
    std::string kind; ///< Such as `missing_await`. docs/checking.md lists them.
    int line = 0;     ///< The one to change; 0 if that is not known.
    QString text;     ///< The cause, then a nudge toward the fix. Backticks set code.

    bool operator==(const Mistake &) const = default;
};

/// `Line 9: TEXT`
QString mistakeText(const Mistake &mistake);

} // namespace qs
