#pragma once

#include "invocation.h"
#include "watched_server.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTest>

namespace qs::test {

/// A server on a free port, and the trace of what it tells.
struct WatchedRun
{
    explicit WatchedRun(const char *words = "", const WatchOptions &options = {})
        : trace(std::make_shared<Scenario>(
            scenarioOf(QLatin1String("jobs=[] ") + QLatin1String(words)))),
          server(trace.scenario(), trace, options)
    {
        QObject::connect(&server, &WatchedServer::requested, &server, [this](const JobGroup &job) {
            trace.addJobs({&job, 1});
        });
        QObject::connect(&server, &WatchedServer::doubted, &server,
                         [this](const QString &doubt) { doubts << doubt; });
        server.listen(QHostAddress::LocalHost, 0);
    }

    bool reaches(Gauge gauge, int count) const
    {
        return QTest::qWaitFor([&] { return trace.count(gauge, trace.size()) == count; },
                               kPatienceMs);
    }

    Trace trace;
    WatchedServer server;
    QStringList doubts;
};

class RawClient : public QTcpSocket
{
public:
    RawClient(const WatchedRun &run, const QByteArray &bytes)
    {
        setProxy(QNetworkProxy::NoProxy);
        connectToHost(QHostAddress(QHostAddress::LocalHost), run.server.port());
        write(bytes);
    }

    /// Waits for `text`, or until the server has closed.
    bool hears(const QByteArray &text)
    {
        const auto isOver = [&] {
            return (heard += readAll()).contains(text) || state() == UnconnectedState;
        };
        return QTest::qWaitFor(isOver, kPatienceMs) && heard.contains(text);
    }

    void closeSendingHalf()
    {
        QVERIFY(waitForConnected(kPatienceMs));
        flush();
        QVERIFY(shutDownSending(socketDescriptor()));
    }

    bool isClosed() { return !hears("what never comes") && state() == UnconnectedState; }

    QByteArray heard;
};

inline QByteArray httpHead(const QByteArray &start, const QByteArray &headers = {})
{
    return start + " HTTP/1.1\r\nHost: test\r\n" + headers + "\r\n";
}

} // namespace qs::test
