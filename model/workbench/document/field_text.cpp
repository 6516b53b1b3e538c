#include "field_text.h"

#include "input_error.h"

#include <QRegularExpression>

namespace qs {
namespace {

double typedPerStored(const FieldRange &range)
{
    return range.unit == Unit::Chance ? 100 : 1;
}

QString typedNumber(double value, const FieldRange &range)
{
    return formatNumber(value * typedPerStored(range), 6);
}

double parseTypedNumber(const QString &text, const FieldRange &range)
{
    bool isNumber = false;
    double value = text.toDouble(&isNumber) / typedPerStored(range);
    if (const auto bytes = parseBytes(text); bytes && !isNumber && range.unit == Unit::Bytes) {
        value = *bytes;
        isNumber = true;
    }
    if (isNumber && range.holds(value))
        return value;
    const QString form = range.type == FieldType::Count
                             ? Tr::tr("Type a whole number from %1 to %2.")
                             : Tr::tr("Type a number from %1 to %2.");
    throw InputError(form.arg(formatValue(range.min * typedPerStored(range), Unit::None),
                              formatValue(range.max * typedPerStored(range), Unit::None)));
}

std::vector<double> parseTypedNumbers(const QString &text, const FieldRange &range)
{
    static const QRegularExpression separator(QStringLiteral(R"([][,;:\s]+)"));
    std::vector<double> numbers;
    for (const QString &part : text.split(separator, Qt::SkipEmptyParts))
        numbers.push_back(parseTypedNumber(part, range));
    return numbers;
}

LoadCurve parseTypedCurve(const QString &text, const FieldRange &range)
{
    const std::vector<double> numbers = parseTypedNumbers(text, range);
    LoadCurve curve;
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        if (at + 1 == numbers.size() || curve.size() == kMaxCurvePoints
            || (at > 0 && numbers[at] <= numbers[at - 2]))
            throw InputError(Tr::tr("Type pairs with rising loads, such as 1: 1, 4: 2, 8: 6."));
        curve.push_back({numbers[at], numbers[at + 1]});
    }
    return curve;
}

Distribution parseTypedSpread(const QString &text, const FieldRange &range, Distribution::Kind kind)
{
    using Kind = Distribution::Kind;
    const std::vector<double> numbers = parseTypedNumbers(text, range);
    if (kind == Kind::List && !numbers.empty())
        return {kind, 0, 0, numbers};
    if (kind != Kind::Uniform && kind != Kind::Lognormal) {
        if (numbers.size() != 1)
            throw InputError(Tr::tr("Type one number."));
        return {kind, numbers[0]};
    }
    if (numbers.size() != 2 || numbers[0] > numbers[1])
        throw InputError(Tr::tr("Type two numbers, the smaller first."));
    if (kind == Kind::Lognormal && numbers[0] <= 0)
        throw InputError(Tr::tr("The median must be above 0."));
    return {kind, numbers[0], numbers[1]};
}

} // namespace

QString unitSymbol(Unit unit)
{
    return QStringList{{}, Tr::tr("ms"), Tr::tr("bytes"), Tr::tr("bytes/s"), Tr::tr("%")}.at(
        static_cast<int>(unit));
}

QString fieldText(const FieldValue &value, const FieldRange &range)
{
    if (const auto *number = std::get_if<double>(&value))
        return typedNumber(*number, range);
    if (const auto *text = std::get_if<std::string>(&value))
        return QString::fromStdString(*text);
    if (const auto *spread = std::get_if<Distribution>(&value)) {
        using Kind = Distribution::Kind;
        constexpr std::int64_t kMaxShown = 500;
        if (const std::int64_t count = std::ssize(spread->list.values()); count > kMaxShown)
            return Tr::tr("a list of %1 values").arg(formatCount(count));
        std::vector<double> numbers =
            spread->kind == Kind::List ? spread->list.values() : std::vector{spread->first};
        if (spread->kind == Kind::Uniform || spread->kind == Kind::Lognormal)
            numbers.push_back(spread->second);
        QStringList parts;
        for (const double number : numbers)
            parts << typedNumber(number, range);
        return parts.join(QLatin1String(", "));
    }
    if (const auto *curve = std::get_if<LoadCurve>(&value)) {
        QStringList pairs;
        for (const CurvePoint &point : *curve)
            pairs << typedNumber(point.atOnce, range) + QLatin1String(": ")
                         + typedNumber(point.stretch, range);
        return pairs.join(QLatin1String(", "));
    }
    if (const auto *sentences = std::get_if<std::vector<std::string>>(&value))
        return printable(*sentences).join(u' ');
    const bool needsWords =
        std::holds_alternative<std::nullptr_t>(value) && !range.unsetMeans.isEmpty();
    return needsWords ? range.nullMeans : QString();
}

FieldValue parseFieldText(const QString &text, const FieldRange &range, Distribution::Kind kind)
{
    if (range.type == FieldType::Text)
        return text.toStdString();
    const QString typed = text.trimmed();
    if (typed.isEmpty() && !range.unsetMeans.isEmpty())
        return Unset();
    const auto says = [&](const QString &words) {
        return typed.compare(words, Qt::CaseInsensitive) == 0;
    };
    if (!range.nullMeans.isEmpty()
        && (typed.isEmpty() || says(range.nullMeans) || says(Tr::tr("none"))))
        return nullptr;
    if (range.type == FieldType::Curve)
        return parseTypedCurve(typed, range);
    if (range.type == FieldType::Spread)
        return parseTypedSpread(typed, range, kind);
    return parseTypedNumber(typed, range);
}

} // namespace qs
