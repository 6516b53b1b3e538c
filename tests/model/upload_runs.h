#pragma once

#include "event_check.h"
#include "invocation.h"
#include "upload.h"
#include "upload_folder.h"
#include "upload_transport.h"

#include <QTest>

namespace qs::test {

struct UploadEvents : EventSink
{
    void record(const Event &event) override
    {
        all.push_back(event);
        if (const auto end = event.as<AttemptEnded>())
            statuses << QString::fromStdString(name(end->status));
    }

    std::vector<Event> all;
    QStringList statuses;
};

inline Destination destinationAt(const QString &url, const QByteArray &method = "POST")
{
    Destination destination;
    destination.url = url;
    destination.method = method;
    return destination;
}

/// The status of each attempt; or what is wrong, if a recording of the run would be refused.
inline QString attemptsOf(const Upload &upload,
                          const QString &settings = QStringLiteral("client.limit=1"))
{
    const Scenario scenario = uploadScenario(upload, scenarioOf(settings));
    UploadEvents events;
    runUpload(scenario, {&events}, {}, std::make_shared<Upload>(upload), [](const FileAnswer &) {});
    EventCheck check(scenario);
    const auto admits = [&](const Event &event) { return check.admits(event); };
    return std::ranges::all_of(events.all, admits) ? events.statuses.join(u' ')
                                                   : QStringLiteral("bad events");
}

/// How the program ended, for one that talks to a server in this thread.
struct UploadOutcome
{
    explicit UploadOutcome(const QString &line)
    {
        Invocation program(line);
        if (QTest::qWaitFor([&] { return program.state() == QProcess::NotRunning; }, kPatienceMs))
            exitCode = program.finish();
        output = program.readAllStandardOutput();
        errors = program.readAllStandardError();
    }

    int exitCode = -1;
    QByteArray output;
    QByteArray errors;
};

} // namespace qs::test
