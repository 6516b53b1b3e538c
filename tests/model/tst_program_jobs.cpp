#include "invocation.h"
#include "live_run.h"
#include "programs.h"
#include "recording.h"
#include "suite.h"

#include <QTcpServer>

namespace qs::test {

using namespace Qt::StringLiterals;

/// Programs that know nothing of Queuescope, and so bring their own jobs or get a caller.
class ProgramJobsTest : public QObject
{
    Q_OBJECT

    static constexpr auto kEven = R"(jobs=[{"count":12}] client.limit=3 server.service_ms=1000)";
    static constexpr auto kSleep =
        "const sleep = (ms) => new Promise((go) => setTimeout(go, ms));\n";
    static constexpr auto kPool = "async function pool(items, most, work) {\n"
                                  "  const left = [...items];\n"
                                  "  const worker = async () => { while (left.length)\n"
                                  "    await work(left.shift()); };\n"
                                  "  await Promise.all(Array.from({ length: most }, worker));\n"
                                  "}\n";

    static ProgramRun runOf(const char *name, const QString &text, const char *given = kEven)
    {
        return {scenarioOf(QLatin1String(given)), plainProgram(QLatin1String(name), text)};
    }

    static QString namesOf(const ProgramRun &run)
    {
        QStringList names;
        for (std::size_t index = 0; index < run.trace.roster().size(); ++index)
            names << QString::fromStdString(run.trace.roster().label(jobAt(index)));
        return names.join(u", "_s);
    }

private slots:
    void theJobsAreWhatTheProgramDoes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("gives");
        const auto row = [](const char *title, const char *name, const QString &text,
                            const char *gives, const char *given = kEven) {
            QTest::addRow("%s, %s", title, name) << name << text << given << gives;
        };
        constexpr auto kThree = "1000 200, 1000 200, 2000 200; complete";
        row("node:http", "a.js",
            u"const http = require('node:http'), agent = new http.Agent({ keepAlive: true, "
            u"maxSockets: 2 });"
            "for (const id of '123') http.request('http://a.invalid/r', { method: 'POST', agent }, "
            "(reply) => reply.resume()).end(id)"_s,
            kThree);
        row("axios", "a.mjs",
            u"import axios from 'axios'; const get = (id) => axios.get('https://a.invalid/' + id);"
            "await Promise.all([get(1), get(2)]); await get(3)"_s,
            kThree);
        row("TypeScript", "A.TS",
            u"enum Count { Two = 2 }\nconst get = (id: number): Promise<Response> => "
            u"fetch(`https://a.invalid/${id}`);"
            "Promise.all([get(1), get(Count.Two)]).then(() => get(3))"_s,
            kThree);
        row("threads and requests", "a.py",
            u"import requests; from concurrent.futures import ThreadPoolExecutor\n"
            "with ThreadPoolExecutor(2) as pool:\n"
            "  list(pool.map(lambda id: requests.get(f'https://a.invalid/{id}').json(), range(3)))"_s,
            kThree);
        row("the same request after a failure is a retry", "a.mjs",
            u"await Promise.all(['a', 'b'].map(async (body) => {"
            "while (!(await fetch('http://a.invalid/', { method: 'POST', body })).ok) "
            "await new Promise((go) => setTimeout(go, 300)) }))"_s,
            "400 200 x2, 400 200 x2; complete",
            R"(jobs=[] server.service_ms=100 server.down=true commands=[{"at_ms":250,"do":"set_server","server":{"down":false}}])");
        row("the same request after a success is not", "a.mjs",
            u"await fetch('http://a.invalid/'); await fetch('http://a.invalid/')"_s,
            "1000 200, 2000 200; complete");
        row("a list of delays is taken in turn", "a.js",
            u"for (const id of '12') fetch('http://a.invalid/' + id)"_s, "30 200, 10 200; complete",
            R"(jobs=[] server.service_ms={"list":[30,10]})");
        row("the query asks as it does of serve", "a.js",
            u"fetch('http://a.invalid/?delay_ms=70&status=404')"_s, "70 404; complete");
        row("each client has its own", "a.js", u"fetch('http://a.invalid/')"_s,
            "10 200, 10 200; complete", "jobs=[] clients=2 server.service_ms=10");
        row("an ending that never comes", "a.mjs",
            u"await fetch('http://a.invalid/'); await new Promise(() => {})"_s,
            "1000 200; stalled");

        constexpr auto kSleeps = "1000 200, 5000 200, 4000 200, 6000 200; complete";
        row("sleeps, whatever the server does", "a.js",
            QLatin1String(kSleep) + QLatin1String(kPool)
                + u"pool([1000, 5000, 3000, 2000], 2, sleep)"_s,
            kSleeps, "jobs=[{}] server.error_rate=1 network.connections=1");
        row("sleeps in threads", "a.py",
            u"import time; from concurrent.futures import ThreadPoolExecutor\n"
            "with ThreadPoolExecutor(1) as pool: pool.map(time.sleep, [1, 2])"_s,
            "1000 200, 3000 200; complete");
        row("a timer that is cleared is none", "a.js",
            u"const late = setTimeout(() => {}, 9000); setTimeout(() => clearTimeout(late), 50)"_s,
            "50 200; complete");
        row("nor is a sleep that only polls", "a.js",
            QLatin1String(kSleep)
                + u"let done = false; sleep(1000).then(() => { done = true });\n"
                  "(async () => { while (!done) await sleep(10) })()"_s,
            "1000 200; complete");
        row("nor one before a request", "a.mjs",
            QLatin1String(kSleep) + u"await sleep(500); await fetch('http://a.invalid/')"_s,
            "1500 200; complete");
        row("a limiter alone gets the scenario's", "a.js", QLatin1String(kPool), kSleeps,
            R"(jobs=[{"count":4,"service_ms":{"list":[1000,5000,3000,2000]}}] client.limit=2)");
    }

    void theJobsAreWhatTheProgramDoes()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        QFETCH(const QString, given);
        QFETCH(const QString, gives);
        QCOMPARE(ProgramRun(scenarioOf(given), plainProgram(name, text)).ends(), gives);
    }

    void aJobIsNamedByItsMethodAndPathAndAnsweredWithJson()
    {
        const ProgramRun run = runOf(
            "a.mjs",
            u"const reply = await fetch('https://a.invalid/items/7?key=secret', { method: 'PUT' });"
            "console.log(reply.headers.get('content-type'), (await reply.json()).path)"_s);
        QCOMPARE(namesOf(run), u"PUT /items/7"_s);
        QCOMPARE(run.output(), u"1000 application/json /items/7"_s);
        QCOMPARE(run.trace.scenario().client.limit, kUnlimited);
    }

    void aSleepAndAThreadHaveTheirMarks()
    {
        QCOMPARE(runOf("a.mjs", QLatin1String(kSleep) + u"await sleep(100);\nawait sleep(100);"_s)
                     .marksAt(150),
                 u"3:2"_s);
        const ProgramRun run = runOf(
            "a.py", u"import threading, urllib.request\nslot = threading.Lock()\n"
                    "def send():\n with slot:\n  urllib.request.urlopen('http://a.invalid/')\n"
                    "both = [threading.Thread(target=send) for _ in 'ab']\n"
                    "for each in both: each.start()\nboth[0].join(); both[1].join()"_s);
        std::set<int> lines;
        std::set<std::uint32_t> threads;
        for (const ProgramLog::Wait &wait :
             run.trace.program().waitsAt(run.trace.positionAt(fromMs(500)))) {
            lines.insert(wait.line);
            threads.insert(wait.thread);
        }
        QVERIFY((lines == std::set{4, 5, 8}));
        QVERIFY((threads == std::set<std::uint32_t>{1, 2, 3}));
    }

    void aDeadlockSaysWhoHoldsWhat()
    {
        const ProgramRun run = runOf(
            "a.py", u"import threading, time\nfork, knife = threading.Lock(), threading.Lock()\n"
                    "def eat(first, second):\n with first:\n  time.sleep(1)\n  with second: pass\n"
                    "threading.Thread(target=eat, args=(fork, knife)).start()\neat(knife, fork)"_s);
        const QString said = QString::fromStdString(run.end.failure.words);
        QVERIFY2(said.contains(u"holds fork (line 4) and waits at line 6 for knife")
                     && said.contains(u"holds knife (line 4) and waits at line 6 for fork"),
                 qPrintable(said));
    }

    void ownJobsRunLiveToo()
    {
        Scenario scenario = scenarioOf(u"jobs=[{}] server.service_ms=1"_s);
        scenario.program = plainProgram(
            u"a.mjs"_s, u"for (const id of '123') await fetch('http://a.invalid/' + id)"_s);
        Trace trace(std::make_shared<Scenario>(scenario));
        Simulator host;
        const Simulator::Start start =
            host.startLive(scenario, {}, [&](const auto &changed) { trace.setScenario(changed); });
        QCOMPARE(runLive(start.scenario, {&trace}, {}, start.makeCaller).reason,
                 EndReason::Complete);
        QCOMPARE(trace.roster().label(jobAt(2)), "GET /3");
    }

    void aRecordingHoldsOwnJobsAndTheCaller()
    {
        Invocation program(uR"(echo 'fetch("http://a.invalid/x")' > a.js && echo '%1' > b.js &&
                               (qs run uneven --code a.js --record a.qsrec) &&
                               qs run uneven --code b.js --record b.qsrec)"_s.arg(
            QLatin1String(kPool)));
        QCOMPARE(program.finish(), 0);
        QCOMPARE(loadRecording(program.path("a.qsrec")).trace->roster().label(jobAt(0)), "GET /x");
        QVERIFY(loadRecording(program.path("b.qsrec"))
                    .trace->scenario()
                    .program.value()
                    .mentions("pool(items, limit, task)"));
    }

    void nothingReachesTheNetwork()
    {
        QTcpServer untouched;
        QVERIFY(untouched.listen(QHostAddress::LocalHost));
        const QString url = u"http://127.0.0.1:%1/"_s.arg(untouched.serverPort());
        QCOMPARE(
            runOf("a.js",
                  u"fetch('%1'); require('http').get('%1', (reply) => reply.resume())"_s.arg(url))
                .ends(),
            u"1000 200, 1000 200; complete"_s);
        QVERIFY(!untouched.waitForNewConnection(0));
        QS_SKIP_ON_WINDOWS("a command that the program starts can reach the network");
        const ProgramRun python = runOf(
            "a.py",
            u"import subprocess, urllib.request; urllib.request.urlopen('%1')\n"
            "print(subprocess.run(['curl', '-s', '--noproxy', '*', '%1']).returncode)"_s.arg(url));
        QCOMPARE(python.output(), u"1000 7"_s); // It could not connect.
        QVERIFY(!untouched.waitForNewConnection(0));
    }
};

QS_SUITE(ProgramJobsTest);

} // namespace qs::test

#include "tst_program_jobs.moc"
