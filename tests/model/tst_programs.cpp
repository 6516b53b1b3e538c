#include "examples.h"
#include "files.h"
#include "invocation.h"
#include "job_state.h"
#include "live_run.h"
#include "programs.h"
#include "recording.h"
#include "suite.h"

namespace qs::test {

using namespace Qt::StringLiterals;

/// A user's JavaScript or Python as the client.
class ProgramsTest : public QObject
{
    Q_OBJECT

    static constexpr auto kUneven =
        R"(jobs=[{"count":4,"service_ms":{"list":[1000,5000,3000,2000]}}] client.limit=2)";

    static void addColumns()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("gives");
    }

    static void row(const char *title, const char *name, const char *text, const char *given,
                    const char *gives)
    {
        QTest::addRow("%s, %s", title, name) << name << text << given << gives;
    }

    static ProgramRun runOfRow()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        QFETCH(const QString, given);
        return {scenarioOf(given), programOf(name, text)};
    }

    static Program example(const QString &name)
    {
        const std::vector<Example> all = examplesIn(Program{name.toStdString(), {}}.language());
        return std::ranges::find(all, name.toStdString(),
                                 [](const Example &each) { return each.program.name; })
            ->program;
    }

private slots:
    void theExamplesDoWhatTheirNamesSay()
    {
        const std::pair<const char *, const char *> ends[] = {
            {"all-at-once", "1000 200, 5000 200, 3000 200, 2000 200"},
            {"one-by-one", "1000 200, 6000 200, 9000 200, 11000 200"},
            {"batches", "1000 200, 5000 200, 8000 200, 7000 200"},
            {"workers", "1000 200, 5000 200, 4000 200, 6000 200"},
            {"semaphore", "1000 200, 5000 200, 4000 200, 6000 200"},
            {"recursive-pool", "1000 200, 5000 200, 4000 200, 6000 200"}};
        const Scenario nearTie = scenarioOf(
            uR"(jobs=[{"count":6,"service_ms":{"list":[2000,1970,5000,3000,3000,3000]}}] client.limit=3)"_s);
        for (const QString &ending : {u".js"_s, u".py"_s}) {
            for (const auto &[name, expected] : ends)
                QCOMPARE(ProgramRun(scenarioOf(QLatin1String(kUneven)),
                                    example(QLatin1String(name) + ending))
                             .ends(),
                         QLatin1String(expected) + u"; complete"_s);
            QCOMPARE(ProgramRun(nearTie, example(u"check-then-claim"_s + ending))
                         .end.totals.peakInFlight,
                     4);
        }
    }

    void eachRequestIsAnAttempt_data()
    {
        addColumns();
        constexpr auto kTwo = R"(jobs=[{"service_ms":200,"fail_first":2},{"service_ms":5000}])";
        constexpr auto kOne = R"(jobs=[{"service_ms":1000}])";
        row("retries and deadlines", "a.mjs",
            "import { setTimeout as nap } from 'node:timers/promises';"
            "for (const id of [1, 2]) for (let n = 0; n < 3; n++) {"
            "  if ((await get(id, { signal: AbortSignal.timeout(1000) }).catch(() => null))?.ok) "
            "break;"
            "  if (n < 2) await nap(100 * 2 ** n); }",
            kTwo, "900 200 x3, 4200 timeout x3; complete");
        row("retries and deadlines", "a.py",
            "async def main():\n for job in (1, 2):\n  for n in range(3):\n   try:\n"
            "    if (await asyncio.wait_for(get(job), 1)).ok: break\n   except TimeoutError: pass\n"
            "   if n < 2: await asyncio.sleep(0.1 * 2 ** n)\nasyncio.run(main())",
            kTwo, "900 200 x3, 4200 timeout x3; complete");
        row("an answer beats a deadline of its instant", "a.js",
            "get(1, { signal: AbortSignal.timeout(1000) })", kOne, "1000 200; complete");
        row("given up", "a.js",
            "const c = new AbortController(); get(1, c).catch(() => {}); setTimeout(() => "
            "c.abort(), 300)",
            kOne, "300 cancelled; complete");
        row("left behind", "a.py",
            "async def main():\n asyncio.create_task(get(1)); await "
            "asyncio.sleep(0.3)\nasyncio.run(main())",
            kOne, "300 cancelled; complete");
        row("exit", "a.js", "get(1); setTimeout(() => process.exit(3), 300)", kOne,
            "300 cancelled; complete");
        row("dropped", "a.js", "get(1).catch(() => get(1).catch(() => {}))",
            R"(jobs=[{"service_ms":10}] server.drop_rate=1)", "20 dropped x2; complete");
        row("a hang with a deadline", "a.js",
            "get(1, { signal: AbortSignal.timeout(5000) }).catch(() => {})",
            R"(jobs=[{}] server.hang_rate=1)", "5000 timeout; complete");
        row("a hang", "a.js", "get(1)", R"(jobs=[{}] server.hang_rate=1)", "-; stalled");
        row("a leak", "a.py",
            "async def main():\n await get(1); await asyncio.Event().wait()\nasyncio.run(main())",
            kTwo, "200 500, -; stalled");
        row("twice at once", "a.js", "get(1); setTimeout(get, 400, 1)", kOne,
            "1400 200 x2; complete");
        row("twice in turn", "a.js", "get(1).then(() => get(1))", kOne, "2000 200 x2; complete");
        row("a hedge", "a.js",
            "const c = new AbortController(); get(1).then(() => c.abort()); setTimeout(() => "
            "get(1, c).catch(() => {}), 400)",
            kOne, "1000 200 x2; complete");
        row("before it has arrived", "a.js", "get(1)", R"(jobs=[{"at_ms":500,"service_ms":100}])",
            "600 200; complete");
        row("bystanders are not counted, but share the connections", "a.js", "get(1); get(2)",
            R"(jobs=[{"at_ms":100,"bypass":true},{"count":2,"service_ms":2000}] network.connections=2)",
            "2000 200, 2000 200, 2000 200; complete");
        row("given up while it waits for a connection", "a.js",
            "get(1); get(2, { signal: AbortSignal.timeout(50) }).catch(() => {})",
            R"(jobs=[{"count":2,"service_ms":100}] network.connections=1)",
            "100 200, 50 timeout; complete");
        constexpr auto kLater =
            R"(jobs=[{"at_ms":900,"service_ms":10},{"count":2,"every_ms":100,"service_ms":10}])";
        row("arrivals", "a.js", "for await (const id of queuescope.arrivals()) await get(id)",
            kLater, "910 200, 10 200, 110 200; complete");
        row("arrivals", "a.py",
            "async def main():\n async for job in queuescope.arrivals(): await "
            "get(job)\nasyncio.run(main())",
            kLater, "910 200, 10 200, 110 200; complete");
        row("a sleep that blocks", "a.py",
            "async def main():\n first = asyncio.create_task(get(1)); await asyncio.sleep(0); "
            "time.sleep(3); await first; await get(2)\nasyncio.run(main())",
            kTwo, "200 500, 8000 200; complete");
        row("a file is read in no time", "a.js",
            "require('fs').promises.stat('/').then(() => get(1))", kOne, "1000 200; complete");
        row("a timer that is not referenced", "a.js", "setInterval(() => {}, 10).unref(); get(1)",
            kOne, "1000 200; complete");

        constexpr auto kShort = R"(jobs=[{"count":2,"service_ms":10}])";
        row("polling with waits of 0", "a.js",
            "let busy = true; get(1).then(() => busy = false); while (busy) await sleep(0); get(2)",
            kShort, "10 200, 20 200; complete");
        row("a task's error that nobody asks for", "a.py",
            "async def bad(): 1 / 0\nasync def main():\n asyncio.create_task(bad()); await get(1); "
            "await get(2)\nasyncio.run(main())",
            kShort, "10 200, 20 200; complete");
        row("a timer is never early", "a.js",
            "await sleep(1 / 3); get(1); await sleep(1e-9); get(2)", kShort,
            "10.334 200, 10.335 200; complete");

        constexpr auto kWindow = "1000 200, 5000 200, 4000 200, 6000 200; complete";
        row("p-limit", "a.mjs",
            "import pLimit from 'p-limit'; const slot = pLimit(limit); for (let id = 1; id <= "
            "jobs; id++) slot(get, id)",
            kUneven, kWindow);
        row("p-queue", "a.js",
            "import PQueue from 'p-queue'; const queue = new PQueue({ intervalCap: 2, interval: "
            "10000 }); for (let id = 1; id <= jobs; id++) queue.add(() => get(id))",
            kUneven, "1000 200, 5000 200, 13000 200, 12000 200; complete");
        row("p-retry", "a.mjs",
            "import pRetry from 'p-retry'; await pRetry(async () => { if (!(await get(1)).ok) "
            "throw new Error('no') }); get(2)",
            kTwo, "3600 200 x3, 8600 200; complete");
        row("Bottleneck", "a.cjs",
            "const neck = new (require('bottleneck'))({ maxConcurrent: limit, minTime: 500 }); for "
            "(let id = 1; id <= jobs; id++) neck.schedule(get, id)",
            kUneven, "1000 200, 5500 200, 4000 200, 6000 200; complete");
        row("Queue", "a.py",
            "async def main():\n queue = asyncio.Queue(1)\n async def worker():\n  while True: "
            "await get(await queue.get()); queue.task_done()\n"
            " workers = [asyncio.create_task(worker()) for _ in range(limit)]\n for job in "
            "range(jobs): await queue.put(job + 1)\n await queue.join()\nasyncio.run(main())",
            kUneven, kWindow);
    }

    void eachRequestIsAnAttempt()
    {
        QFETCH(const QString, gives);
        QCOMPARE(runOfRow().ends(), gives);
    }

    void clocksAndOutputAreInVirtualTime_data()
    {
        addColumns();
        constexpr auto kRefusing =
            R"(jobs=[{"service_ms":250}] server.down=true server.retry_after_ms=2000)";
        row("clocks", "a.js",
            "const from = Date.now(); await sleep(3600e3); console.log(Date.now() - from, "
            "performance.now(), new Date().toISOString())",
            "jobs=[]", "3.6e+06 3600000 3600000 2000-01-01T01:00:00.000Z");
        row("clocks", "a.py",
            "start = time.time(); asyncio.run(asyncio.sleep(3600)); print(time.time() - start, "
            "time.monotonic())",
            "jobs=[]", "3.6e+06 3600.0 3600.0");
        row("the calendar", "a.py",
            "from datetime import datetime, UTC; time.sleep(60); print(datetime.now(UTC))",
            "jobs=[]", "60000 2000-01-01 00:01:00+00:00");
        row("order within an instant", "a.js",
            "setTimeout(console.log, 5, 'b'); setTimeout(console.log, 5, 'c'); "
            "setTimeout(console.log, 0, 'é')",
            "jobs=[]", "0 é|5 b|5 c");
        row("an answer", "a.js",
            "const r = await get(1); console.log(r.ok, r.status, r.headers.get('Retry-After'), "
            "await r.text())",
            kRefusing, "0 false 503 2 error,from /1 after 0ms");
        row("an answer", "a.py",
            "r = asyncio.run(get(1)); print(r.ok, r.status, r.headers['Retry-After'], r.text)",
            kRefusing, "0 False 503 2 error,from /1 after 0ms");
        row("no job", "a.js", "console.log((await get(0)).status)", "jobs=[{}]",
            "0 Queuescope: /0 is no job, and gets 404. The jobs are /1 to /1.|0 404");
        row("no limit", "a.py", "print(limit)", R"(jobs=[{"count":7}])", "0 7");
    }

    void clocksAndOutputAreInVirtualTime()
    {
        QFETCH(const QString, gives);
        QCOMPARE(runOfRow().output(), gives);
    }

    void theSameSeedGivesTheSameEventsInAUsedProcessToo()
    {
        for (
            const Program &program :
            {programOf(
                 u"a.js"_s,
                 u"globalThis.n = (globalThis.n ?? 0) + 1; setTimeout(get, Math.random() * 1000 * n, 1)"_s),
             programOf(u"a.py"_s, u"time.sleep(random.uniform(0, 1)); asyncio.run(get(1))"_s)}) {
            Scenario scenario = scenarioOf(u"jobs=[{}]"_s);
            scenario.program = program;
            Simulator simulator;
            const Time first = simulator.run(scenario, {}).at;
            QCOMPARE(simulator.run(scenario, {}).at, first);
            QCOMPARE(Simulator().run(scenario, {}).at, first);
            ++scenario.seed;
            QVERIFY(simulator.run(scenario, {}).at != first);
        }
    }

    void eachLineShowsWhoWaitsThere()
    {
        const auto marks = [](const char *name) {
            return ProgramRun(scenarioOf(QLatin1String(kUneven)), example(QLatin1String(name)))
                .marksAt(500);
        };
        QCOMPARE(marks("semaphore.js"), u"16:3 16:4 7:1 7:2"_s);
        QCOMPARE(marks("batches.js"), u"17:0 7:1 7:2"_s);
        QCOMPARE(marks("semaphore.py"), u"13:1 13:2 21:3 21:4 25:0"_s);
        const ProgramRun retrying(
            scenarioOf(uR"(jobs=[{"service_ms":100,"fail_first":1}])"_s),
            programOf(u"a.js"_s, u"await get(1);\nawait sleep(500);\nawait get(1);"_s));
        QCOMPARE(retrying.marksAt(300), u"3:1"_s);
        QCOMPARE(jobState(retrying.trace, jobAt(0), fromMs(300)).phase, Phase::BackingOff);
    }

    void aBadProgramEndsWithItsLineAndTheCause_data()
    {
        addColumns();
        constexpr auto kOne = R"(jobs=[{"service_ms":100}])";
        row("syntax", "a.js", "\nlet = = 1", kOne, "3 SyntaxError");
        row("syntax", "a.mjs", "\nlet x = = 1", kOne, "3 SyntaxError");
        row("syntax", "a.py", "\ndef (", kOne, "3 SyntaxError");
        row("thrown", "a.js", "get(1).then(() => {\nnull.x })", kOne, "3 TypeError");
        row("thrown in a task", "a.py",
            "async def main():\n async with asyncio.TaskGroup() as group: "
            "group.create_task(bad())\nasync def bad(): 1 / 0\nasyncio.run(main())",
            kOne, "4 ZeroDivisionError: division by zero");
        row("a missing package", "a.mjs", "\nimport x from 'no-such-package'", kOne,
            "3 Error: Cannot find package");
        row("a dropped connection", "a.js", "\nfetch(url + '/1')",
            R"(jobs=[{}] server.drop_rate=1)", "3 TypeError: fetch failed");
        row("a loop", "a.js", "\nfor (;;) {}", kOne, "3 The program ran for 3 s without waiting");
        row("a loop", "a.py", "\nwhile True: pass", kOne,
            "3 The program ran for 3 s without waiting");
        row("a loop in a module", "a.mjs", "\nfor (;;) {}", kOne,
            "3 The program ran for 3 s without waiting");
        row("a loop in a thread", "a.py",
            "import threading\nthreading.Thread(target=lambda: sum(iter(int, 1))).start()", kOne,
            "0 The program ran for 3 s without waiting");
        row("an error after rewrapping stdout", "a.py",
            "import io, sys; sys.stdout.reconfigure(encoding='utf-8'); "
            "sys.stdout.buffer.write(b'a')\n"
            "sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print(1 / 0)",
            kOne, "3 ZeroDivisionError");
        row("endless timers", "a.js", "\nsetInterval(() => {}, 10)", kOne, "3 Timers keep firing");
        row("endless waits of 0", "a.js", "for (;;) await sleep(0)", kOne, "2 Timers keep firing");
        row("endless waits of 0", "a.py",
            "async def main():\n while True: await asyncio.sleep(0)\nasyncio.run(main())", kOne,
            "3 Timers keep firing");
        row("a flood of output", "a.js", "for (;;) console.log('x'.repeat(100))", kOne,
            "0 The program floods its output");
        row("a flood of requests", "a.js", "for (;;) get(1)", kOne,
            "0 The program floods the server");
        row("memory", "a.py", "\nx = bytearray(5 << 30)", kOne, "3 The program ran out of memory");
        row("killed", "a.js", "process.kill(process.pid, 'SIGKILL')", kOne,
            "0 The program's process crashed, or was killed");
        row("no JSON in the pipe", "a.py", "os.write(4, b'hello\\n')", kOne,
            "0 The program has written to the pipe that Queuescope keeps for itself: a line is "
            "not");
        row("an unknown message", "a.py", R"(os.write(4, b'[{"type":"hi"}]\n'))", kOne,
            "0 The program has written to the pipe that Queuescope keeps for itself: \"hi\" is "
            "not");
        row("a message without its fields", "a.py", R"(os.write(4, b'[{"type":"exit"}]\n'))", kOne,
            "0 The program has written to the pipe that Queuescope keeps for itself: a message's "
            "\"code\" is missing");
        row("a socket", "a.js", "\nrequire('net').createServer().listen(0, '127.0.0.1')", kOne,
            "3 Virtual time cannot wait for something real, such as a server");
        row("a type is no excuse for a wrong line", "a.ts",
            "interface A {\n a: number }\nconst a: A = null!;\na.a", kOne, "5 TypeError");
        row("a pool of processes", "a.py", "import multiprocessing\nmultiprocessing.Pool(2)", kOne,
            "3 Virtual time cannot wait");
    }

    void aBadProgramEndsWithItsLineAndTheCause()
    {
        QFETCH(QString, gives);
        if (gives.contains(QRegularExpression(u"the pipe|killed"_s)))
            QS_SKIP_ON_WINDOWS("it has no descriptor 4 and no SIGKILL");
        if (gives.contains(u"memory"))
            QS_SKIP_ON_WINDOWS("Wine does not bound a job's memory");
        const RunEnd end = runOfRow().end;
        if (kIsWindows && end.failure.line == 0 && gives.contains(u"ran for"))
            gives[0] = u'0'; // Wine cannot send the Ctrl-Break that asks for the line.
        const QString said =
            u"%1 %2"_s.arg(end.failure.line).arg(QString::fromStdString(end.failure.words));
        QVERIFY2(said.startsWith(gives), qPrintable(said));
        QCOMPARE(end.reason, EndReason::ProgramFailed);
    }

    void aProgramHasNoInputAndLeavesNoCoreDump()
    {
        QS_SKIP_ON_WINDOWS("there are no core dumps");
        const ProgramRun run(
            scenarioOf(u"jobs=[]"_s),
            programOf(u"a.py"_s,
                      u"import resource; os.write(1, b'not a message\\n'); "
                      "print(os.read(0, 1), resource.getrlimit(resource.RLIMIT_CORE))"_s));
        QCOMPARE(run.output(), u"0 b'' (0, 0)"_s);
    }

    void whatAProgramStartsEndsWithIt()
    {
        QS_SKIP_ON_WINDOWS("there is no /proc; the suite system has its like");
        const ProgramRun run(
            scenarioOf(u"jobs=[]"_s),
            programOf(u"a.py"_s,
                      u"import subprocess; print(subprocess.Popen(['sleep', '600']).pid)"_s));
        QFile status(u"/proc/%1/cmdline"_s.arg(run.output().section(u' ', 1).toInt()));
        const auto isRunning = [&] {
            status.close();
            return status.open(QIODevice::ReadOnly) && status.readAll().startsWith("sleep");
        };
        QVERIFY(run.output().startsWith(u"0 "));
        QTRY_VERIFY_WITH_TIMEOUT(!isRunning(), kPatienceMs);
    }

    void theSameFileRunsLive()
    {
        Scenario scenario =
            scenarioOf(uR"(jobs=[{"count":6,"service_ms":5,"fail_first":1}] client.limit=2)"_s);
        scenario.program = programOf(
            u"a.js"_s,
            u"for (let id = 1; id <= jobs; id++) while (!(await get(id)).ok) await sleep(1)"_s);
        Simulator host;
        const Roster roster(scenario);
        Tally tally(roster);
        const Simulator::Start start = host.startLive(scenario, {}, [](const auto &) {});
        const Summary summary =
            tally.summary(runLive(start.scenario, {&tally}, {}, start.makeCaller));
        QCOMPARE(summary.end.reason, EndReason::Complete);
        QCOMPARE(summary.ok, 6);
        QCOMPARE(summary.attempts, 12);
    }

    void aRecordingHoldsTheSourceAndReplaysWithoutTheRuntime()
    {
        Invocation program(
            uR"(echo 'console.log("said"); fetch(process.env.QUEUESCOPE_URL + "/1")' > a.js &&
                               (qs run uneven --code a.js --record a.qsrec) &&
                               QUEUESCOPE_NODE=/none qs render a.qsrec -o a.svg)"_s);
        QCOMPARE(program.finish(), 0);
        QCOMPARE(program.readAllStandardError(), "said\n");
        const Recording recording = loadRecording(program.path("a.qsrec"));
        const Program held = recording.trace->scenario().program.value();
        QVERIFY(held.source.starts_with("console.log") && held.permit == 0 && held.path.empty());
        QVERIFY(recording.trace->program().textOf(0) == "said");
    }

    void aProgramInAScenarioRunsOnlyIfItIsNamed()
    {
        Invocation program(
            u"cat > s.json && (qs run s.json) && (qs render s.json -o a.svg) && "
            "qs sweep s.json --vary client.limit=1,2"_s,
            u"jobs=[{}] program.name=a.py program.source=open('ran','w').write('1')"_s);
        QCOMPARE(program.finish(), 0);
        QVERIFY(program.readAllStandardError().contains("holds a program, which is not run"));
        QCOMPARE(program.file("ran"), QByteArray());
    }

    void theCommandNamesTheFileTheLineAndAMissingRuntime()
    {
        Invocation failing(
            u"printf '\\nnull.x' > a.js && qs sweep uneven --code a.js --vary client.limit=1,2"_s);
        QCOMPARE(failing.finish(), 2);
        QVERIFY(failing.readAllStandardError().contains("a.js:2: TypeError"));
        Invocation lacking(u"touch a.js && QUEUESCOPE_NODE=/none qs run uneven --code a.js"_s);
        QCOMPARE(lacking.finish(), 2);
        QVERIFY(lacking.readAllStandardError().contains(kIsWindows ? "winget install OpenJS"
                                                                   : "apt install nodejs"));
    }
};

QS_SUITE(ProgramsTest);

} // namespace qs::test

#include "tst_programs.moc"
