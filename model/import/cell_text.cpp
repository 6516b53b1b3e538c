#include "cell_text.h"

#include "input_error.h"

#include <QDate>
#include <QRegularExpression>

namespace qs {
namespace {

QString quotedCell(const QString &cell)
{
    return u'"' + printable(cell.left(40)) + u'"';
}

struct Numeral
{
    QString digits; ///< With its sign, points, commas and exponent.
    QString unit;
    QChar decimal = {};  ///< The mark that must be the decimal one, if the cell tells.
    QChar doubtful = {}; ///< The mark of `1,234`, which could be either.
};

/// How many characters at its start are digits and points. In a tool's file that is the whole cell.
qsizetype plainLength(const QString &cell)
{
    const auto isPlain = [](QChar c) { return c.isDigit() || c == u'.'; };
    return std::ranges::find_if_not(cell, isPlain) - cell.begin();
}

Numeral splitNumeral(const QString &cell)
{
    qsizetype at = plainLength(cell);
    Numeral numeral{cell.left(at)};
    for (; at < cell.size(); ++at) {
        const QChar c = cell[at];
        const QChar next = at + 1 < cell.size() ? cell[at + 1] : QChar();
        const bool exponent =
            c.toLower() == u'e' && at > 0 && (next.isDigit() || next == u'-' || next == u'+');
        if (c.isDigit() || QStringView(u".,+-").contains(c) || exponent)
            numeral.digits += c;
        else if (!c.isSpace() && c != u'\'' && c != u'’')
            break;
    }
    numeral.unit = cell.mid(at).trimmed();

    const QString &digits = numeral.digits;
    const qsizetype last = std::max(digits.lastIndexOf(u'.'), digits.lastIndexOf(u','));
    if (last < 0)
        return numeral;
    const QChar mark = digits[last];
    const QChar other = mark == u'.' ? u',' : u'.';
    if (digits.count(mark) > 1)
        numeral.decimal = other;
    else if (digits.contains(other) || digits.size() - last != 4 || last == 0 || last > 3
             || digits[0] == u'0' || digits.contains(u'e', Qt::CaseInsensitive))
        numeral.decimal = mark;
    else
        numeral.doubtful = mark;
    return numeral;
}

struct Stamp
{
    QString date;
    QStringList parts; ///< The three of the date, or none.
    Time time{};       ///< Of day, in UTC.
};

std::optional<Stamp> splitStamp(const QString &cell)
{
    static const QRegularExpression clock(
        QStringLiteral(
            R"((?:^|[T\s,]+)(\d{1,3}):([0-5]\d)(?::([0-6]\d(?:[.,]\d+)?))?\s*([AP]M)?\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d):?(\d\d)?)?$)"),
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression gap(QStringLiteral(R"([-/.,\s]+)"));
    const QRegularExpressionMatch match = clock.match(cell);
    Stamp stamp{match.hasMatch() ? cell.left(match.capturedStart()) : cell};
    stamp.parts = stamp.date.split(gap, Qt::SkipEmptyParts);
    if (stamp.parts.size() == 4 && stamp.parts[0][0].isLetter())
        stamp.parts.removeFirst(); // The day of the week.
    if (stamp.parts.size() != 3 && !(stamp.parts.isEmpty() && match.hasMatch()))
        return std::nullopt;

    int hours = match.captured(1).toInt();
    if (match.hasCaptured(4))
        hours = hours % 12 + (match.captured(4).toUpper() == u"PM" ? 12 : 0);
    const int zone = (match.captured(6).toInt() * 60 + match.captured(7).toInt())
                     * (match.captured(5) == u"-" ? -1 : 1);
    stamp.time = std::chrono::minutes(hours * 60 + match.captured(2).toInt() - zone)
                 + fromMs(match.captured(3).replace(u',', u'.').toDouble() * 1000);
    return stamp;
}

int monthNumber(const QString &text)
{
    static const QStringList names =
        QStringLiteral("jan feb mar apr may jun jul aug sep oct nov dec").split(u' ');
    return text[0].isDigit() ? text.toInt()
                             : static_cast<int>(names.indexOf(text.left(3).toLower())) + 1;
}

bool orderIsOpen(const Stamp &stamp)
{
    return stamp.parts.size() == 3 && stamp.parts[0].size() <= 2 && stamp.parts[0][0].isDigit()
           && stamp.parts[1][0].isDigit() && !stamp.date.contains(u'.');
}

std::optional<Time> momentOf(const Stamp &stamp, bool monthFirst)
{
    if (stamp.parts.isEmpty())
        return stamp.time;
    QStringList parts = stamp.parts; // To be: year, month, day.
    if (parts[0].size() != 4 || !parts[0][0].isDigit()) {
        const bool swapped = parts[0][0].isLetter() || (monthFirst && orderIsOpen(stamp));
        parts = swapped ? QStringList{parts[2], parts[0], parts[1]}
                        : QStringList{parts[2], parts[1], parts[0]};
    }
    const QDate date(parts[0].toInt() + (parts[0].size() == 2 ? 2000 : 0), monthNumber(parts[1]),
                     parts[2].toInt());
    if (!date.isValid() || date.year() > 9999)
        return std::nullopt;
    return std::chrono::days(QDate(1970, 1, 1).daysTo(date)) + stamp.time;
}

} // namespace

std::optional<double> unitSize(const QString &name, Unit unit)
{
    if (name.isEmpty())
        return std::nullopt;
    using Sizes = QHash<QString, double>;
    const auto table = [](std::initializer_list<std::pair<const char *, double>> rows) {
        Sizes sizes;
        for (const auto &[names, size] : rows) {
            for (const QString &each : QString::fromUtf8(names).split(u' '))
                sizes.insert(each, size);
        }
        return sizes;
    };
    static const Sizes times = table({{"ns", 1e-6},
                                      {"us µs μs microseconds", 1e-3},
                                      {"ms msec millis millisecond milliseconds", 1},
                                      {"s sec secs second seconds", 1e3},
                                      {"min mins minute minutes", 6e4},
                                      {"h hr hour hours", 36e5}});
    static const Sizes bytes = table({{"b byte bytes", 1},
                                      {"kb", 1e3},
                                      {"mb", 1e6},
                                      {"gb", 1e9},
                                      {"kib", 0x1p10},
                                      {"mib", 0x1p20},
                                      {"gib", 0x1p30}});
    const double size =
        unit == Unit::None ? 0 : (unit == Unit::Ms ? times : bytes).value(name.toLower());
    return size > 0 ? std::optional(size) : std::nullopt;
}

void NumberReader::learn(const QString &cell)
{
    const QChar decimal = splitNumeral(cell).decimal;
    m_sawDecimalPoint = m_sawDecimalPoint || decimal == u'.';
    m_sawDecimalComma = m_sawDecimalComma || decimal == u',';
}

NumberReader::Amount NumberReader::read(const QString &cell) const
{
    Numeral numeral = splitNumeral(cell);
    if (!numeral.doubtful.isNull()) {
        const bool plainPoint = numeral.doubtful == u'.' && !m_pointMayGroup && !m_sawDecimalComma;
        if (m_sawDecimalPoint == m_sawDecimalComma && !plainPoint) {
            throw InputError(Tr::tr("%1 could have a decimal or a thousands separator; remove the "
                                    "thousands separator, or use more or fewer than three decimals")
                                 .arg(quotedCell(cell)));
        }
        numeral.decimal = m_sawDecimalComma ? u',' : u'.';
    }
    const QChar grouping = numeral.decimal == u',' ? u'.' : u',';
    static const QRegularExpression thousands(
        QStringLiteral(R"(^[+-]?\d{1,3}([.,]\d\d\d)+(?:[.,]\d+)?$)"));
    const bool wellGrouped =
        !numeral.digits.contains(grouping) || numeral.digits.contains(thousands);
    bool isNumber = false;
    // As bytes, since a string's conversion goes through a locale and takes several times as long.
    const double number =
        numeral.digits.remove(grouping).replace(u',', u'.').toLatin1().toDouble(&isNumber);
    if (!isNumber || !wellGrouped)
        throw InputError(Tr::tr("%1 is not a number").arg(quotedCell(cell)));
    return {number, numeral.unit};
}

bool DateTimeReader::isDateTime(const QString &cell)
{
    static const QRegularExpression date(QStringLiteral(
        R"(\d:\d|\d[-/]\d+[-/]\d|^\d\d?\.\d\d?\.\d|[A-Za-z]{3}\W+\d\d?\W+\d{4}$|^\d\d?\W+[A-Za-z]{3,}\W+\d)"));
    const bool isPlainNumber = plainLength(cell) == cell.size() && cell.count(u'.') < 2;
    return !isPlainNumber && cell.contains(date);
}

void DateTimeReader::learn(const QString &cell)
{
    const std::optional<Stamp> stamp = splitStamp(cell);
    if (!stamp || !orderIsOpen(*stamp))
        return;
    m_dayFirst = m_dayFirst || stamp->parts[0].toInt() > 12;
    m_monthFirst = m_monthFirst || stamp->parts[1].toInt() > 12;
    if (m_firstDate.isEmpty())
        m_firstDate = stamp->date;
    m_manyDates = m_manyDates || stamp->date != m_firstDate;
}

Time DateTimeReader::read(const QString &cell) const
{
    const std::optional<Stamp> stamp = splitStamp(cell);
    // Within a single day the order changes nothing, since only the gaps are kept.
    if (stamp && orderIsOpen(*stamp) && m_manyDates && m_dayFirst == m_monthFirst)
        throw InputError(Tr::tr("%1 could have the day or the month first; write it as 2024-03-01")
                             .arg(quotedCell(cell)));
    const std::optional<Time> moment = stamp ? momentOf(*stamp, m_monthFirst) : std::nullopt;
    if (!moment)
        throw InputError(Tr::tr("%1 is not a date or a time; write it as 2024-03-01 12:00:00")
                             .arg(quotedCell(cell)));
    return *moment;
}

double epochUnit(double number)
{
    return number >= 1e17   ? 1e-6
           : number >= 1e14 ? 1e-3
           : number >= 1e11 ? 1
           : number >= 1e9  ? 1e3
                            : 1;
}

std::optional<Time> readIsoDateTime(const QString &text)
{
    const std::optional<Stamp> stamp = splitStamp(text.trimmed());
    return stamp && !stamp->parts.isEmpty() && !orderIsOpen(*stamp) ? momentOf(*stamp, false)
                                                                    : std::nullopt;
}

} // namespace qs
