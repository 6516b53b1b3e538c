#include "simulator.h"

#include "file_format.h"
#include "files.h"
#include "input_error.h"
#include "program_caller.h"
#include "program_language.h"

namespace qs {

namespace {

/// Only afterwards is it known which attempt was a job's last. This keeps a run's events, and turns
/// each end from which the program brought a job back into the backoff that it was.
class RetryRelabeller final : public EventSink
{
public:
    void record(const Event &event) override
    {
        if (const auto added = event.as<JobsAdded>())
            m_lastEnds.resize(added->jobsInAll);
        const auto move = event.as<JobMoved>();
        if (move && move->phase == Phase::Delayed) {
            Event &end = m_events[m_lastEnds[indexOf(move->job)]];
            end = {end.at, JobMoved{move->job, Phase::BackingOff, event.at}};
            return;
        }
        if (move && hasEnded(move->phase))
            m_lastEnds[indexOf(move->job)] = m_events.size();
        m_events.push_back(event);
    }

    void passOn(EventSink &sink)
    {
        for (; !m_events.empty(); m_events.pop_front())
            sink.record(m_events.front());
    }

private:
    std::deque<Event> m_events;
    std::vector<std::size_t> m_lastEnds; ///< For each job.
};

} // namespace

CallerMaker Simulator::callerFor(const Scenario &scenario, const RunBounds &bounds)
{
    if (!scenario.program)
        return {};
    if (std::exchange(m_program, scenario.program) != scenario.program)
        m_copies = {};
    return
        [this, options = ProgramSession::Options{m_marks == LineMarks::On, bounds.isInterrupted}](
            const CallerContext &context) {
            return std::make_unique<ProgramCaller>(context, m_copies.at(context.client), options);
        };
}

RunEnd Simulator::run(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds)
{
    if (!scenario.program)
        return simulate(scenario, std::move(sinks), bounds);
    bounds.maxEvents = std::min(bounds.maxEvents, kMaxTraceEvents);
    RetryRelabeller relabeller;
    RunEnd end = simulate(scenario, {&relabeller}, bounds, callerFor(scenario, bounds));
    EventFan fan(std::move(sinks));
    relabeller.passOn(fan);
    return end;
}

Program loadProgram(const QString &path)
{
    return within(path, [&] {
        QFile file;
        openForReading(file, path);
        std::string source = readText(file, kMaxProgramBytes);
        const QFileInfo info(path);
        std::optional<Language> language = languageOfName(info.fileName());
        if (!language && !hasEndingOfAFormat(info.fileName()))
            language = languageOfText(source);
        if (!language)
            throw InputError(Tr::tr("a program's name must end in .js, .mjs, .cjs or .py"));
        return Program{nameWithEnding(info.fileName(), *language), std::move(source),
                       info.absoluteFilePath().toStdString(), 1};
    });
}

} // namespace qs
