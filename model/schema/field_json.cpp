#include "field_json.h"

#include <numeric>

namespace qs {
namespace {

[[noreturn]] void refuse(const Json &json, const QString &allowed)
{
    throw InputError(Tr::tr("%1 is not allowed; it must be %2").arg(quoteJson(json), allowed));
}

double readNumber(const Json &json, const FieldRange &range)
{
    if (!json.is_number() || !range.holds(json.get<double>()))
        refuse(json, range.allowed());
    return json.get<double>();
}

Distribution readDistribution(const Json &json, const FieldRange &range)
{
    using Kind = Distribution::Kind;
    if (!json.is_object() || json.size() != 1)
        return Distribution::fixed(readNumber(json, range));

    checkKeys(json, {}, distributionNames());
    const std::string &kind = json.begin().key();
    const Json &body = json.front();
    const FieldRange each{FieldType::Number, range.unit, range.min, range.max};
    return within(QString::fromStdString(kind), [&]() -> Distribution {
        if (kind == "exponential")
            return {Kind::Exponential, readNumber(body, each)};
        if (kind == "lognormal") {
            checkKeys(body, {}, {"median", "p99"});
            const double median = readNumber(requiredMember(body, {}, "median"), each);
            const double p99 = readNumber(requiredMember(body, {}, "p99"), each);
            if (median <= 0 || p99 < median)
                refuse(body, Tr::tr("a median above 0 and a p99 no less than it"));
            return {Kind::Lognormal, median, p99};
        }

        std::vector<double> values;
        for (std::size_t index = 0; body.is_array() && index < body.size(); ++index)
            values.push_back(readNumber(body[index], each));
        if (kind == "list") {
            if (values.empty())
                refuse(body, Tr::tr("a list of one or more numbers"));
            return {Kind::List, 0, 0, std::move(values)};
        }
        if (values.size() != 2 || values[0] > values[1])
            refuse(body, Tr::tr("[low, high], with low no greater than high"));
        return Distribution::uniform(values[0], values[1]);
    });
}

LoadCurve readCurve(const Json &json, const FieldRange &range)
{
    if (!json.is_array() || json.size() > kMaxCurvePoints)
        refuse(json, range.allowed());
    LoadCurve curve;
    for (const Json &pair : json) {
        if (!pair.is_array() || pair.size() != 2)
            refuse(json, range.allowed());
        const CurvePoint point{readNumber(pair[0], range), readNumber(pair[1], range)};
        if (!curve.empty() && point.atOnce <= curve.back().atOnce)
            refuse(json, range.allowed());
        curve.push_back(point);
    }
    return curve;
}

Json writeDistribution(const Distribution &distribution)
{
    const Json first = jsonNumber(distribution.first);
    const Json second = jsonNumber(distribution.second);
    switch (distribution.kind) {
    case Distribution::Kind::Fixed:
        return jsonNumber(distribution.first);
    case Distribution::Kind::Uniform:
        return {{"uniform", Json::array({first, second})}};
    case Distribution::Kind::Exponential:
        return {{"exponential", first}};
    case Distribution::Kind::Lognormal:
        return {{"lognormal", {{"median", first}, {"p99", second}}}};
    case Distribution::Kind::List:
        break;
    }
    Json list = Json::array();
    for (const double value : distribution.list.values())
        list.push_back(jsonNumber(value));
    return {{"list", std::move(list)}};
}

std::size_t editDistance(const std::string &from, const std::string &to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t k = 1; k < row.size(); ++k) {
            const std::size_t swapped = diagonal + (letter == to[k - 1] ? 0 : 1);
            diagonal = std::exchange(row[k], std::min({swapped, row[k] + 1, row[k - 1] + 1}));
        }
    }
    return row.back();
}

std::string lowerCase(const std::string &text)
{
    return QByteArray::fromStdString(text).toLower().toStdString();
}

} // namespace

const std::vector<std::string> &distributionNames()
{
    static const std::vector<std::string> names{"uniform", "exponential", "lognormal", "list"};
    return names;
}

FieldValue readValue(const Json &json, const FieldRange &range)
{
    if (json.is_null() && !range.nullMeans.isEmpty())
        return nullptr;
    switch (range.type) {
    case FieldType::Count:
    case FieldType::Number:
        return readNumber(json, range);
    case FieldType::Spread:
        return readDistribution(json, range);
    case FieldType::Curve:
        return readCurve(json, range);
    case FieldType::Sentences:
        if (json.is_array() && std::ranges::all_of(json, &Json::is_string))
            return json.get<std::vector<std::string>>();
        break;
    case FieldType::Flag:
        if (json.is_boolean())
            return json.get<bool>();
        break;
    case FieldType::Text:
        if (json.is_string())
            return json.get<std::string>();
        break;
    case FieldType::Choice:
        const std::string name = json.is_string() ? lowerCase(json.get<std::string>()) : "";
        if (!name.empty() && std::ranges::count(range.choices, name, &Choice::name) > 0)
            return name;
        break;
    }
    refuse(json, range.allowed());
}

Json writeValue(const FieldValue &value)
{
    if (const auto *flag = std::get_if<bool>(&value))
        return *flag;
    if (const auto *number = std::get_if<double>(&value))
        return jsonNumber(*number);
    if (const auto *text = std::get_if<std::string>(&value))
        return *text;
    if (const auto *spread = std::get_if<Distribution>(&value))
        return writeDistribution(*spread);
    if (const auto *sentences = std::get_if<std::vector<std::string>>(&value))
        return *sentences;
    if (const auto *curve = std::get_if<LoadCurve>(&value)) {
        Json pairs = Json::array();
        for (const CurvePoint &point : *curve)
            pairs.push_back(Json::array({jsonNumber(point.atOnce), jsonNumber(point.stretch)}));
        return pairs;
    }
    return nullptr;
}

std::string nearestName(const std::string &name, const std::vector<std::string> &names)
{
    const std::string typed = lowerCase(name.substr(0, 64));
    // A name that only lacks its unit, such as "timeout", is as near as can be.
    return std::ranges::min(names, {}, [&](const std::string &known) {
        return known.starts_with(typed + '_') ? 1 : editDistance(typed, known);
    });
}

QString unknownFieldText(const std::string &name, const std::vector<std::string> &known)
{
    QStringList names;
    for (const std::string &each : known)
        names << QString::fromStdString(each);
    return Tr::tr("unknown field; did you mean \"%1\"? The fields here are %2")
        .arg(QString::fromStdString(nearestName(name, known)), names.join(Tr::tr(", ")));
}

QString childPlace(const QString &place, const std::string &key)
{
    const QString name = printable(QString::fromStdString(key.substr(0, 100)));
    return place.isEmpty() ? name : place + u'.' + name;
}

void checkKeys(const Json &json, const QString &place, const std::vector<std::string> &known)
{
    if (!json.is_object())
        within(place, [&] { refuse(json, Tr::tr("an object, in { }")); });
    for (auto member = json.begin(); member != json.end(); ++member) {
        if (std::ranges::find(known, member.key()) == known.end())
            throw InputError(childPlace(place, member.key()),
                             unknownFieldText(member.key(), known));
    }
}

const Json &requiredMember(const Json &json, const QString &place, const std::string &key)
{
    const auto found = json.find(key);
    if (found == json.end())
        throw InputError(childPlace(place, key), Tr::tr("this field is missing"));
    return *found;
}

} // namespace qs
