#pragma once

#include "format.h"
#include "subcommand.h"

namespace qs {

/// Nothing if the option is not given. Throws unless it is a whole number from `least` to `most`.
inline std::optional<int> wholeNumberOf(const QCommandLineParser &arguments, const char *option,
                                        int least, int most)
{
    if (!isSet(arguments, option))
        return std::nullopt;
    const QString text = valueOf(arguments, option);
    bool isNumber = false;
    const int value = text.toInt(&isNumber);
    if (!isNumber || value < least || value > most) {
        throw InputError(
            Tr::tr("--%1: expected a whole number from %2 to %3, not \"%4\"")
                .arg(QLatin1String(option), formatCount(least), formatCount(most), text));
    }
    return value;
}

} // namespace qs
