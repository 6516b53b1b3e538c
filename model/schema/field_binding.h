#pragma once

#include "field.h"

// Ties a field's description to a member of a struct, by the member's type.

namespace qs {

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <typename T>
FieldValue toFieldValue(const T &value, const FieldRange &range)
{
    if constexpr (kIsOptional<T>) {
        if (value)
            return toFieldValue(*value, range);
        return range.unsetMeans.isEmpty() ? FieldValue(nullptr) : FieldValue();
    } else if constexpr (std::is_same_v<T, int>) {
        return value == kUnlimited ? FieldValue(nullptr) : FieldValue(static_cast<double>(value));
    } else if constexpr (std::is_same_v<T, Time>) {
        return value == kNever ? FieldValue(nullptr) : FieldValue(toMs(value));
    } else if constexpr (std::is_enum_v<T>) {
        const std::string &name = range.choices.at(static_cast<std::size_t>(value)).name;
        return name.empty() ? FieldValue(nullptr) : FieldValue(name);
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
        return static_cast<double>(value);
    } else {
        return value;
    }
}

/// `value` must be one that `range` allows.
template <typename T>
T fromFieldValue(const FieldValue &value, const FieldRange &range)
{
    const bool isNull = std::holds_alternative<std::nullptr_t>(value);
    if constexpr (kIsOptional<T>) {
        if (std::holds_alternative<Unset>(value) || (isNull && range.unsetMeans.isEmpty()))
            return std::nullopt;
        return fromFieldValue<typename T::value_type>(value, range);
    } else if constexpr (std::is_same_v<T, int>) {
        return isNull ? kUnlimited : static_cast<int>(std::get<double>(value));
    } else if constexpr (std::is_same_v<T, Time>) {
        return isNull ? kNever : fromMs(std::get<double>(value));
    } else if constexpr (std::is_enum_v<T>) {
        const std::string name = isNull ? std::string() : std::get<std::string>(value);
        return static_cast<T>(std::ranges::find(range.choices, name, &Choice::name)
                              - range.choices.begin());
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
        return static_cast<T>(std::get<double>(value));
    } else {
        return std::get<T>(value);
    }
}

template <typename Owner, typename T>
decltype(Field<Owner>::member) memberOfField([[maybe_unused]] T Owner::*member)
{
    if constexpr (std::is_same_v<Owner, ServerSettings>)
        return member;
    else
        return {};
}

template <typename Owner, typename T>
Field<Owner> bindField(const std::string &path, T Owner::*member, const FieldRange &range,
                       const QString &label, const QString &help)
{
    return {{path, range, label, help},
            [=](const Owner &owner) { return toFieldValue(owner.*member, range); },
            [=](Owner &owner, const FieldValue &value) {
                owner.*member = fromFieldValue<T>(value, range);
            },
            [=](const Owner &owner) -> const void * { return &(owner.*member); },
            memberOfField(member)};
}

/// Appends the fields of a member struct, under `section`.
template <typename Owner, typename Part>
void nestFields(FieldTable<Owner> &table, Section section, Part Owner::*member,
                const FieldTable<Part> &fields)
{
    for (const Field<Part> &field : fields) {
        table.push_back(
            {{section.key() + '.' + field.path, field.range, field.label, field.help},
             [member, get = field.get](const Owner &owner) { return get(owner.*member); },
             [member, set = field.set](Owner &owner, const FieldValue &value) {
                 set(owner.*member, value);
             },
             [member, addressIn = field.addressIn](const Owner &owner) {
                 return addressIn(owner.*member);
             },
             memberOfField(member)});
    }
}

} // namespace qs
