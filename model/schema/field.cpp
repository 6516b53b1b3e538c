#include "field.h"

#include <cmath>

namespace qs {

FieldRange FieldRange::orNull(const QString &meaning) const
{
    FieldRange range = *this;
    range.nullMeans = meaning;
    return range;
}

FieldRange FieldRange::orUnset(const QString &meaning) const
{
    FieldRange range = *this;
    range.unsetMeans = meaning;
    return range;
}

FieldRange FieldRange::orList(const QString &meaning) const
{
    FieldRange range = *this;
    range.listMeans = meaning;
    return range;
}

FieldRange FieldRange::needed() const
{
    FieldRange range = *this;
    range.required = true;
    return range;
}

bool FieldRange::holds(double value) const
{
    return value >= min && value <= max && (type != FieldType::Count || value == std::floor(value));
}

QString FieldRange::allowed() const
{
    const QString span =
        Tr::tr("from %1 to %2").arg(formatNumber(min, 6), formatValue(max, Unit::None));
    QString text;
    switch (type) {
    case FieldType::Count:
        text = Tr::tr("a whole number %1").arg(span);
        break;
    case FieldType::Number:
        text = Tr::tr("a number %1").arg(span);
        break;
    case FieldType::Spread:
        text = Tr::tr(R"(a number %1, {"uniform": [low, high]}, {"exponential": mean}, )"
                      R"({"lognormal": {"median": m, "p99": p}} or {"list": [a, b, ...]})")
                   .arg(span);
        break;
    case FieldType::Flag:
        text = Tr::tr("true or false");
        break;
    case FieldType::Text:
        text = Tr::tr("text in quotes");
        break;
    case FieldType::Curve:
        text = Tr::tr("a list of up to %1 pairs [requests at once, stretch], with each number %2, "
                      "and the requests rising")
                   .arg(formatCount(kMaxCurvePoints), span);
        break;
    case FieldType::Sentences:
        text = Tr::tr("a list of texts in quotes");
        break;
    case FieldType::Choice:
        QStringList names;
        for (const Choice &choice : choices)
            names << (choice.name.empty() ? QStringLiteral("null")
                                          : u'"' + QString::fromStdString(choice.name) + u'"');
        return Tr::tr("one of %1").arg(names.join(Tr::tr(", ")));
    }
    if (!listMeans.isEmpty())
        return Tr::tr("%1, or a list of %2").arg(text, listMeans);
    return nullMeans.isEmpty() ? text : Tr::tr("%1, or null (%2)").arg(text, nullMeans);
}

QString FieldRange::display(const FieldValue &value) const
{
    if (const auto *flag = std::get_if<bool>(&value))
        return *flag ? Tr::tr("on") : Tr::tr("off");
    if (const auto *number = std::get_if<double>(&value))
        return formatValue(*number, unit);
    if (const auto *spread = std::get_if<Distribution>(&value))
        return formatDistribution(*spread, unit);
    if (const auto *curve = std::get_if<LoadCurve>(&value)) {
        return curve->empty() ? Tr::tr("none")
                              : Tr::tr("%1 times as long at %2 at once")
                                    .arg(formatNumber(curve->back().stretch, 2),
                                         formatNumber(curve->back().atOnce, 1));
    }
    if (const auto *sentences = std::get_if<std::vector<std::string>>(&value))
        return sentences->empty() ? Tr::tr("none") : formatCount(std::ssize(*sentences));
    if (const auto *text = std::get_if<std::string>(&value)) {
        const auto choice = std::ranges::find(choices, *text, &Choice::name);
        return choice != choices.end() ? choice->label : printable(QString::fromStdString(*text));
    }
    return std::holds_alternative<Unset>(value) ? unsetMeans : nullMeans;
}

std::string_view FieldInfo::section() const
{
    const std::size_t dot = path.rfind('.');
    return std::string_view(path).substr(0, dot == std::string::npos ? 0 : dot);
}

const Field<ServerSettings> *findServerField(std::string_view path)
{
    const std::string prefix = sections::kServer.pathOf("");
    return path.starts_with(prefix) ? findField(serverFields(), path.substr(prefix.size()))
                                    : nullptr;
}

void addToChange(ServerChange &change, const Field<ServerSettings> &field, const FieldValue &value)
{
    ServerSettings values = change.values();
    field.set(values, value);
    change.set(field.member, values);
}

} // namespace qs
