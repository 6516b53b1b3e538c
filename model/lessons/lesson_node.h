#pragma once

#include "facts.h"
#include "field_json.h"

namespace qs {

/// A value of a lesson file, which knows its place in it.
struct LessonNode
{
    static constexpr std::size_t kMaxEntries = 100;

    const Json &json;
    QString place;

    bool has(const char *key) const { return json.contains(key); }
    LessonNode operator[](const char *key) const
    {
        return {requiredMember(json, place, key), childPlace(place, key)};
    }
    void allow(const std::vector<std::string> &keys) const { checkKeys(json, place, keys); }

    template <typename T>
    T read(const FieldRange &range) const
    {
        return std::get<T>(within(place, [&] { return readValue(json, range); }));
    }

    QString text() const { return QString::fromStdString(read<std::string>({FieldType::Text})); }
    QString text(const Facts &facts) const
    {
        return within(place, [&facts, raw = text()] { return facts.fill(raw); });
    }
    QString optionalText(const char *key, const Facts &facts) const
    {
        return has(key) ? (*this)[key].text(facts) : QString();
    }
    /// A list of texts, joined by line breaks.
    QString lines() const;
    bool flag(const char *key, bool otherwise) const
    {
        return has(key) ? (*this)[key].read<bool>({FieldType::Flag}) : otherwise;
    }
    double whole(double min, double max) const
    {
        return read<double>({FieldType::Count, Unit::None, min, max});
    }

    std::vector<LessonNode> list(std::size_t least = 0) const
    {
        if (!json.is_array() || json.size() < least || json.size() > kMaxEntries)
            throw InputError(
                place,
                Tr::tr("must be a list, in [ ], of %1 to %2 entries").arg(least).arg(kMaxEntries));
        std::vector<LessonNode> items;
        for (const Json &item : json)
            items.push_back({item, childPlace(place, std::to_string(items.size()))});
        return items;
    }

    std::vector<LessonNode> optionalList(const char *key) const
    {
        return has(key) ? (*this)[key].list() : std::vector<LessonNode>();
    }
};

/// `scenario` with the changes under `key`, if `owner` has any.
Json withChanges(Json scenario, const LessonNode &owner, const char *key);
/// What a page of the lesson runs: its own `scenario` or else the lesson's, after its `set`.
Json scenarioOfPage(const LessonNode &root, const LessonNode &page);

} // namespace qs
