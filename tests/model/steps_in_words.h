#pragma once

#include "trace.h"

#include <QStringList>

namespace qs::test {

/// `NAME STATE LINE job N (OWN)` for each task after the step, with bars between.
inline QString tasksAfter(const StepLog &log, std::size_t step)
{
    constexpr std::array kStates{"ready", "running", "waiting", "ended"};
    QStringList tasks;
    for (const StepLog::Task &task : log.tasksAfter(step)) {
        QString words = QString::fromStdString(task.name);
        if (task.ordinal > 0)
            words += QString::number(task.ordinal);
        words += u' ' + QLatin1String(kStates.at(static_cast<std::size_t>(task.state)));
        if (task.line > 0)
            words += u' ' + QString::number(task.line);
        if (task.job != JobId::None)
            words += QStringLiteral(" job %1").arg(number(task.job));
        if (!task.own.empty())
            words += QStringLiteral(" (%1)").arg(QString::fromStdString(task.own));
        tasks << (task.index == log.steps()[step].task ? u'>' + words : words);
    }
    return tasks.join(QLatin1String(" | "));
}

/// `NAME=VALUE` for each variable after the step, with `*` after one that the step has changed.
inline QString variablesAfter(const StepLog &log, std::size_t step)
{
    QStringList variables;
    for (const StepLog::Variable &variable : log.variablesAfter(step, step)) {
        if (!variable.value.empty())
            variables << QString::fromStdString(variable.name + '=' + variable.value
                                                + (variable.before.empty() ? "" : "*"));
    }
    return variables.join(QLatin1String("; "));
}

} // namespace qs::test
