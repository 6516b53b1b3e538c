#include "manual.h"
#include "subcommand.h"

namespace qs {
namespace {

constexpr auto kManualPage = R"(.TH QUEUESCOPE 1 "" "Queuescope %1" "User Commands"
.SH NAME
queuescope \- see, simulate and test concurrent request queues
.SH SYNOPSIS
.B queuescope
.RI [ FILE | PRESET ]
.br
.B queuescope
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
Queuescope caps requests at a limit and shows each one wait, fly and end.
A scenario runs as an exact simulation or over real sockets.
.PP
Without a command it opens its window:
on a scenario, a recording, a workload or a preset if one is named, and else on the classic demo.
The commands need no display.
.SH COMMANDS
%2.SH EXIT STATUS
.TP
.B 0
It ran.
.TP
.B 1
A file was not uploaded, a limiter or an answer did not pass, or no point of a sweep met the goals.
.TP
.B 2
The input was bad, or an output could not be written.
.TP
.B 130
It was interrupted.
.SH FILES
.TP
.I ~/.config/queuescope/queuescope.conf
The window's colours, motion and recent files.
.TP
.I ~/.local/share/queuescope/progress.json
Progress in the lessons.
.SH SEE ALSO
The full manual, in
.I share/doc/queuescope
under the prefix of the installation.
)";

QString roffLine(QString text)
{
    text.replace(u'\\', QLatin1String("\\e")).replace(u'-', QLatin1String("\\-"));
    return QLatin1String("\\&") + text.replace(u'\'', QLatin1String("\\(aq")) + u'\n';
}

} // namespace

QString manualPage(const QString &version)
{
    QString commands;
    for (const Subcommand &subcommand : subcommands()) {
        commands += QLatin1String(".SS ") + roffLine(subcommand.name + u' ' + subcommand.usage)
                    + roffLine(subcommand.summary);
        for (const QCommandLineOption &option : subcommand.options) {
            commands +=
                QLatin1String(".TP\n.B ")
                + roffLine(flagsOf(option).join(QLatin1String(", ")) + u' ' + option.valueName())
                + roffLine(option.description());
        }
    }
    return QString::fromLatin1(kManualPage).arg(version, commands);
}

} // namespace qs
