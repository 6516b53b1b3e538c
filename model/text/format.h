#pragma once

#include "distribution.h"
#include "event.h"
#include "tr.h"

#include <QStringList>

namespace qs {

enum class Unit : std::uint8_t { None, Ms, Bytes, BytesPerSecond, Chance };

/// `40 ms`, `7.6 s`, `2 min 5 s`: as exact as a reader needs.
QString formatTime(Time time);
/// Always with tenths of a second, for a clock that runs.
QString formatClock(Time time);
/// The same, but in milliseconds if the whole run is too short for tenths of a second.
QString formatClock(Time time, Time lengthOfRun);
QString formatBytes(double bytes);
/// Reads `8MiB`, `2 MB` or `1e6`. A bare `K`, `M`, `G` or `T` is binary, as in rclone and dd.
std::optional<double> parseBytes(const QString &text);
QString formatCount(std::int64_t count);
/// A number with no exponent and no trailing zeros.
QString formatNumber(double value, int decimals = 3);
QString formatValue(double value, Unit unit);
QString formatDistribution(const Distribution &distribution, Unit unit);
QString formatLimit(int limit);

/// Picks a text by the count, and puts the count in for `%1`.
QString plural(std::int64_t count, const QString &one, const QString &many);

/// Users' text on one line, with nothing in it that a terminal would obey.
QString printable(const QString &text);
QStringList printable(const std::vector<std::string> &texts);

/// For text that is wrapped on screen: a no-break space joins each number to its unit. Not for
/// files or the terminal.
QString keepUnitsWithNumbers(QString text);
/// At most `most` characters and an ellipsis. It ends with a sentence if it can, or else a word.
QString firstSentences(const QString &text, qsizetype most);

} // namespace qs
