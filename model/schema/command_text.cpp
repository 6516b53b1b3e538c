#include "command_text.h"

#include "fields.h"
#include "names.h"
#include "overloaded.h"
#include "tr.h"

#include <QStringList>

namespace qs {

namespace {

QString switchText(const Field<ServerSettings> &field, bool isOn)
{
    if (&field == findServerField(fields::kOutage->path))
        return isOn ? Tr::tr("start an outage") : Tr::tr("end the outage");
    return (isOn ? Tr::tr("enable “%1”") : Tr::tr("disable “%1”")).arg(field.label);
}

QString serverChangeText(const ServerChange &change)
{
    QStringList clauses;
    QStringList values;
    for (const Field<ServerSettings> &field : serverFields()) {
        if (!change.sets(field.member))
            continue;
        const FieldValue value = field.get(change.values());
        if (const auto *isOn = std::get_if<bool>(&value))
            clauses << switchText(field, *isOn);
        else
            values << Tr::tr("%1 to %2").arg(field.label.toLower(), field.range.display(value));
    }
    if (!values.isEmpty())
        clauses << Tr::tr("set %1").arg(values.join(Tr::tr(", ")));
    const QString text =
        clauses.isEmpty() ? Tr::tr("change nothing") : clauses.join(Tr::tr(" and "));
    return change.only ? Tr::tr("%1 on %2").arg(text, serverName(*change.only)) : text;
}

} // namespace

QString actionText(const Action &action)
{
    return std::visit(
        Overloaded{
            [](const SetLimit &set) {
                return set.limit == kUnlimited
                           ? Tr::tr("lift the limit")
                           : Tr::tr("set the limit to %1").arg(formatCount(set.limit));
            },
            [](const HoldQueue &) { return Tr::tr("hold the queue"); },
            [](const ResumeQueue &) { return Tr::tr("resume the queue"); },
            [](const CancelJob &cancel) { return Tr::tr("cancel job %1").arg(number(cancel.job)); },
            [](const CancelAll &) { return Tr::tr("cancel all"); },
            [](const RetryJob &retry) { return Tr::tr("retry job %1").arg(number(retry.job)); },
            [](const AddJobs &add) {
                return plural(add.group.count, Tr::tr("add 1 job"), Tr::tr("add %1 jobs"));
            },
            [](const SetServer &set) { return serverChangeText(set.change); },
            [](const ClearPool &) { return Tr::tr("clear the pool"); },
            [](const StopPool &) { return Tr::tr("stop the pool"); },
            [](const StartPool &) { return Tr::tr("start the pool"); }},
        action);
}

} // namespace qs
