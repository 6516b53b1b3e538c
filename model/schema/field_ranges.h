#pragma once

#include "field_binding.h"

// What the tables of fields are written with. The choices of a field stand in the order of its
// enum.

namespace qs {

inline constexpr double kMaxCount = 1e9;

inline FieldRange countFrom(double min, double max = kMaxCount)
{
    return {FieldType::Count, Unit::None, min, max};
}

inline FieldRange millis(double min = 0)
{
    return {FieldType::Number, Unit::Ms, min, kMaxMs};
}

inline FieldRange spreadOfMillis()
{
    return {FieldType::Spread, Unit::Ms, 0, kMaxMs};
}

inline FieldRange chance()
{
    return {FieldType::Number, Unit::Chance, 0, 1};
}

inline FieldRange flag()
{
    return {FieldType::Flag};
}

inline FieldRange freeText()
{
    return {FieldType::Text};
}

inline FieldRange oneOf(std::vector<Choice> choices)
{
    return {FieldType::Choice, Unit::None, 0, 0, std::move(choices)};
}

inline FieldRange orNoLimit(const FieldRange &range)
{
    return range.orNull(Tr::tr("no limit"));
}

/// For the field that turns its section on.
inline FieldRange orOff(const FieldRange &range)
{
    return range.orNull(Tr::tr("off")).needed();
}

inline FieldRange queueOrders()
{
    return oneOf({{"fifo", Tr::tr("First in, first out")}, {"lifo", Tr::tr("Last in, first out")}});
}

FieldTable<RateSettings> rateFields(const QString &countHelp);
FieldTable<ClientSettings> clientFields();

} // namespace qs
