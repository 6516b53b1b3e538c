#pragma once

#include "event_check.h"
#include "ledger.h"
#include "program_file.h"
#include "program_trials.h"
#include "runs.h"
#include "simulator.h"

namespace qs::test {

/// The text after these lines begins at line 2.
inline constexpr auto kJavaScriptHead =
    "const url = process.env.QUEUESCOPE_URL, jobs = +process.env.QUEUESCOPE_JOBS, "
    "limit = +process.env.QUEUESCOPE_LIMIT, sleep = (ms) => new Promise((go) => setTimeout(go, "
    "ms)), "
    "get = (id, options) => fetch(`${url}/${id}`, options);\n";
inline constexpr auto kPythonHead =
    "import asyncio, os, random, time, queuescope; jobs = int(os.environ['QUEUESCOPE_JOBS']); "
    "limit = int(os.environ['QUEUESCOPE_LIMIT']); "
    "get = lambda job: queuescope.fetch(f\"{os.environ['QUEUESCOPE_URL']}/{job}\")\n";

/// `name` gives the language. It lies beside the packages from npm.
inline Program plainProgram(const QString &name, const QString &text)
{
    return {name.toStdString(), text.toStdString(), SOURCE_DIR "/build/npm/" + name.toStdString(),
            1};
}

/// The same, after the head for its language.
inline Program programOf(const QString &name, const QString &text)
{
    Program program = plainProgram(name, text);
    program.source.insert(0,
                          program.language() == Language::Python ? kPythonHead : kJavaScriptHead);
    return program;
}

/// A simulation with a program as the client, whose events a recording would admit.
struct ProgramRun : FinishedRun
{
    ProgramRun(const Scenario &scenario, Program program)
        : FinishedRun(with(scenario, std::move(program)))
    {
        end = Simulator(LineMarks::On).run(trace);
        EventCheck check(trace.scenario());
        for (Position at = 0; at < trace.size(); ++at) {
            if (!check.admits(trace.event(at)))
                qFatal("event %u cannot have happened", at);
        }
    }

    /// `END STATUS` for each job, with `xN` after several attempts; and then why the run ended.
    QString ends() const
    {
        Ledger ledger;
        trace.replay(ledger);
        QStringList jobs;
        for (const JobRow &job : ledger.jobs()) {
            jobs << (job.end == kNever ? QStringLiteral("-")
                                       : QStringLiteral("%1 %2")
                                             .arg(toMs(job.end))
                                             .arg(QString::fromStdString(name(job.status))))
                        + (job.attempts > 1 ? QStringLiteral(" x%1").arg(job.attempts) : QString());
        }
        return jobs.join(QLatin1String(", ")) + QLatin1String("; ")
               + QLatin1String(name(end.reason)) + QString::fromStdString(end.failure.words);
    }

    /// `TIME TEXT` for each line, with bars between.
    QString output() const
    {
        QStringList lines;
        for (const ProgramLog::Line &line : trace.program().lines())
            lines << QString::number(toMs(line.at)) + u' '
                         + QString::fromStdString(
                             std::string(trace.program().textOf(lines.size())));
        return lines.join(u'|');
    }

    /// `LINE:JOB` for each wait, in order, with 0 for a job that is not known.
    QString marksAt(double ms) const
    {
        QStringList marks;
        for (const ProgramLog::Wait &wait : trace.program().waitsAt(trace.positionAt(fromMs(ms))))
            marks << QStringLiteral("%1:%2").arg(wait.line).arg(number(wait.job));
        marks.sort();
        return marks.join(u' ');
    }

private:
    static std::shared_ptr<Scenario> with(Scenario scenario, Program program)
    {
        program.permit = 1;
        scenario.program = std::move(program);
        return std::make_shared<Scenario>(asItRuns(std::move(scenario)));
    }
};

/// The names of the checks that have failed, with spaces between.
inline QString faultsOf(const ProgramVerdict &verdict)
{
    QStringList names;
    for (const Check &check : verdict.checks) {
        if (!check.passed)
            names << QLatin1String(check.name);
    }
    return names.join(u' ');
}

} // namespace qs::test
