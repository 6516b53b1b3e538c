#include "format.h"

#include "bounds.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace qs {

QString formatNumber(double value, int decimals)
{
    QString text = QString::number(value, 'f', decimals);
    while (decimals > 0 && text.endsWith(u'0'))
        text.chop(1);
    if (text.endsWith(u'.'))
        text.chop(1);
    return text;
}

QString formatTime(Time time)
{
    const double ms = toMs(time);
    if (ms > 0 && ms < 999.5)
        return Tr::tr("%1 ms").arg(formatNumber(ms, ms < 0.1 ? 3 : ms < 10 ? 1 : 0));
    if (ms < 100'000)
        return Tr::tr("%1 s").arg(formatNumber(ms / 1000, 1));

    const std::int64_t seconds = std::llround(ms / 1000);
    const auto pair = [](const QString &both, const QString &one, qint64 large, qint64 small) {
        return small == 0 ? one.arg(large) : both.arg(large).arg(small);
    };
    if (seconds < 3600)
        return pair(Tr::tr("%1 min %2 s"), Tr::tr("%1 min"), seconds / 60, seconds % 60);
    if (seconds < 172'800)
        return pair(Tr::tr("%1 h %2 min"), Tr::tr("%1 h"), seconds / 3600, seconds / 60 % 60);
    return pair(Tr::tr("%1 d %2 h"), Tr::tr("%1 days"), seconds / 86'400, seconds / 3600 % 24);
}

QString formatClock(Time time)
{
    return toSeconds(time) < 100 ? Tr::tr("%1 s").arg(toSeconds(time), 0, 'f', 1)
                                 : formatTime(time);
}

QString formatClock(Time time, Time lengthOfRun)
{
    if (lengthOfRun >= std::chrono::seconds(1))
        return formatClock(time);
    return Tr::tr("%1 ms").arg(toMs(time), 0, 'f', toMs(lengthOfRun) < 10 ? 1 : 0);
}

QString formatBytes(double bytes)
{
    const QStringList units{Tr::tr("%1 B"), Tr::tr("%1 kB"), Tr::tr("%1 MB"), Tr::tr("%1 GB"),
                            Tr::tr("%1 TB")};
    qsizetype unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit)
        bytes /= 1000;
    return units[unit].arg(formatNumber(bytes, bytes < 100 ? 1 : 0));
}

std::optional<double> parseBytes(const QString &text)
{
    static const QRegularExpression size(
        QStringLiteral(R"(\A\s*(\d+(?:\.\d+)?(?:e\d+)?)\s*(?:([kmgt])(i?b?)|b?)\s*\z)"));
    const QRegularExpressionMatch match = size.match(text.toLower());
    if (!match.hasMatch())
        return std::nullopt;
    const auto power =
        match.hasCaptured(2) ? QStringLiteral("kmgt").indexOf(match.captured(2)) + 1 : 0;
    return std::round(match.captured(1).toDouble()
                      * std::pow(match.captured(3) == u"b" ? 1000 : 1024, power));
}

QString formatCount(std::int64_t count)
{
    static const QLocale grouping(QLocale::English);
    return grouping.toString(qint64{count});
}

QString formatValue(double value, Unit unit)
{
    switch (unit) {
    case Unit::Ms:
        return formatTime(fromMs(value));
    case Unit::Bytes:
        return formatBytes(value);
    case Unit::BytesPerSecond:
        return Tr::tr("%1/s").arg(formatBytes(value));
    case Unit::Chance:
        return Tr::tr("%1%").arg(formatNumber(value * 100));
    case Unit::None:
        break;
    }
    return value == std::floor(value) ? formatCount(std::llround(value)) : formatNumber(value);
}

QString formatDistribution(const Distribution &distribution, Unit unit)
{
    const auto range = [unit](double low, double high) {
        return Tr::tr("%1 – %2").arg(low == 0 ? formatCount(0) : formatValue(low, unit),
                                     formatValue(high, unit));
    };
    switch (distribution.kind) {
    case Distribution::Kind::Uniform:
        return range(distribution.first, distribution.second);
    case Distribution::Kind::Exponential:
        return Tr::tr("mean %1").arg(formatValue(distribution.first, unit));
    case Distribution::Kind::Lognormal:
        return Tr::tr("median %1").arg(formatValue(distribution.first, unit));
    case Distribution::Kind::List:
        return range(distribution.list.least(), distribution.scale());
    case Distribution::Kind::Fixed:
        break;
    }
    return formatValue(distribution.first, unit);
}

QString formatLimit(int limit)
{
    return limit == kUnlimited ? Tr::tr("no limit") : formatCount(limit);
}

QString plural(std::int64_t count, const QString &one, const QString &many)
{
    return QString(count == 1 ? one : many).replace(QLatin1String("%1"), formatCount(count));
}

QString printable(const QString &text)
{
    QString result = text;
    for (QChar &character : result) {
        if (character.category() == QChar::Other_Control || character == QChar::LineSeparator)
            character = u' ';
    }
    return result;
}

QStringList printable(const std::vector<std::string> &texts)
{
    QStringList lines;
    for (const std::string &text : texts)
        lines << printable(QString::fromStdString(text));
    return lines;
}

QString keepUnitsWithNumbers(QString text)
{
    static const QStringList units =
        QStringLiteral("ms s min h d days B kB MB GB TB KiB MiB GiB bytes seconds minutes hours")
            .split(u' ');
    for (qsizetype space = 1; space < text.size(); ++space) {
        if (text.at(space) != u' ' || !text.at(space - 1).isDigit())
            continue;
        const QStringView rest = QStringView(text).mid(space + 1);
        const auto *end =
            std::ranges::find_if(rest, [](QChar next) { return !next.isLetterOrNumber(); });
        if (units.contains(rest.first(end - rest.begin())))
            text[space] = QChar::Nbsp;
    }
    return text;
}

QString firstSentences(const QString &text, qsizetype most)
{
    if (text.size() <= most)
        return text;
    static const QRegularExpression sentenceEnd(QStringLiteral("[.!?]\\s"));
    const QString head = text.first(most + 1);
    const qsizetype stop = head.lastIndexOf(sentenceEnd);
    const qsizetype end = stop >= 0 ? stop + 1 : head.lastIndexOf(u' ');
    return head.first(end > 0 ? end : most) + QStringLiteral(" …");
}

} // namespace qs
