#pragma once

#include "format.h"
#include "scenario.h"
#include "sections.h"

#include <functional>
#include <variant>

namespace qs {

/// A field that the file does not name, and that so takes its value from elsewhere.
struct Unset
{
    bool operator==(const Unset &) const = default;
};

using FieldValue = std::variant<Unset, std::nullptr_t, bool, double, std::string, Distribution,
                                LoadCurve, std::vector<std::string>>;

enum class FieldType : std::uint8_t { Count, Number, Flag, Choice, Text, Spread, Curve, Sentences };

inline constexpr std::size_t kMaxCurvePoints = 1000;

struct Choice
{
    std::string name; ///< Empty for the choice that is written as `null`.
    QString label;
};

/// What a field may hold.
struct FieldRange
{
    FieldType type = FieldType::Flag;
    Unit unit = Unit::None;
    double min = 0;
    double max = 0;
    std::vector<Choice> choices = {};
    QString nullMeans = {};  ///< Empty where `null` is not allowed.
    QString unsetMeans = {}; ///< Empty where the field has a default of its own.
    bool required = false;   ///< Once its section is named.
    QString listMeans = {};  ///< Empty unless a file may give a list, which has its own reader.

    FieldRange orNull(const QString &meaning) const;
    FieldRange orUnset(const QString &meaning) const;
    FieldRange orList(const QString &meaning) const;
    FieldRange needed() const;

    bool holds(double value) const;
    bool isProse() const { return type == FieldType::Text || type == FieldType::Sentences; }
    /// `a whole number from 1 to 1,000, or null (no limit)`
    QString allowed() const;
    /// A value as the window shows it.
    QString display(const FieldValue &value) const;
};

/// One field of a scenario, described once for the reader, the writer, `--set`, the schema, the
/// reference page and the side panel.
struct FieldInfo
{
    std::string path;
    FieldRange range;
    QString label;
    QString help;

    /// The path without its last part: `client.retry`.
    std::string_view section() const;
    /// The path, for messages and the names of widgets.
    QString pathText() const { return QString::fromStdString(path); }
};

template <typename Owner>
struct Field : FieldInfo
{
    std::function<FieldValue(const Owner &)> get;
    std::function<void(Owner &, const FieldValue &)> set;
    /// Of the member that holds it, by which a `FieldHandle` finds it.
    std::function<const void *(const Owner &)> addressIn;
    /// Only for a field of the server: the member that holds it.
    [[no_unique_address]] std::conditional_t<std::is_same_v<Owner, ServerSettings>, ServerMember,
                                             std::monostate>
        member = {};
};

template <typename Owner>
using FieldTable = std::vector<Field<Owner>>;

/// Every field but `version`, `jobs` and `commands`, with paths from the top of the file.
const FieldTable<Scenario> &scenarioFields();
const FieldTable<JobGroup> &groupFields();
/// With paths from `server`, as a `set_server` command has them.
const FieldTable<ServerSettings> &serverFields();

template <typename Owner>
const Field<Owner> *findField(const FieldTable<Owner> &table, std::string_view path)
{
    const auto found = std::ranges::find(table, path, &FieldInfo::path);
    return found == table.end() ? nullptr : &*found;
}

/// By its path from the top of the file. Null unless that is a field of the server.
const Field<ServerSettings> *findServerField(std::string_view path);

/// Makes `change` set the server's `field` to `value`.
void addToChange(ServerChange &change, const Field<ServerSettings> &field, const FieldValue &value);

struct VerbInfo
{
    Action blank; ///< With nothing filled in.

    std::string name;
    std::string argument; ///< The name of its one other field, if it has one.
    QString help;
};

/// In the order of `Action`.
const std::vector<VerbInfo> &verbs();

// The ranges of what a command holds.
FieldRange momentRange();
FieldRange jobIdRange();
FieldRange limitRange();
FieldRange serverIndexRange();

} // namespace qs
