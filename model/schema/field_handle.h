#pragma once

#include "field_binding.h"

#include <cassert>

namespace qs {

/// Whether a member of that type can be a field, and not only hold some.
template <typename T>
inline constexpr bool kIsFieldType =
    std::is_arithmetic_v<
        T> || std::is_enum_v<T> || std::is_same_v<T, Time> || std::is_same_v<T, std::string> || std::is_same_v<T, Distribution>;
template <typename T>
inline constexpr bool kIsFieldType<std::optional<T>> = kIsFieldType<T>;

/// How code names one field, which holds a `T`. It leads to the field's row in its table.
template <typename Owner, typename T>
struct FieldHandle
{
    static_assert(kIsFieldType<T>);

    const Field<Owner> *(*find)();

    const Field<Owner> &operator*() const { return *find(); }
    const Field<Owner> *operator->() const { return find(); }

    FieldValue wrap(const T &value) const { return toFieldValue(value, find()->range); }
    T unwrap(const FieldValue &value) const { return fromFieldValue<T>(value, find()->range); }
};

template <typename Owner, auto... Members>
const Field<Owner> *findFieldOfMember(const FieldTable<Owner> &table)
{
    const Owner owner;
    const void *member = &(owner.*....*Members);
    const auto found = std::ranges::find(
        table, member, [&](const Field<Owner> &field) { return field.addressIn(owner); });
    assert(found != table.end());
    return &*found;
}

/// The handle of the field that is bound to the member which `Members` lead to.
template <typename Owner, const FieldTable<Owner> &(*Table)(), auto... Members>
constexpr auto makeFieldHandle()
{
    using T = std::remove_cvref_t<decltype((std::declval<Owner &>().*....*Members))>;
    return FieldHandle<Owner, T>{[] {
        static const Field<Owner> *const field = findFieldOfMember<Owner, Members...>(Table());
        return field;
    }};
}

template <auto... Members>
inline constexpr auto kScenarioField = makeFieldHandle<Scenario, scenarioFields, Members...>();
template <auto Member>
inline constexpr auto kGroupField = makeFieldHandle<JobGroup, groupFields, Member>();

} // namespace qs
