#include "programs.h"
#include "recording.h"
#include "steps_in_words.h"
#include "suite.h"

#include <QTemporaryFile>

namespace qs::test {

using namespace Qt::StringLiterals;

class StepsTest : public QObject
{
    Q_OBJECT

    using Kind = SchedulerChoice::Kind;

    static Scenario threeJobs()
    {
        return scenarioOf(
            uR"(jobs.0.count=3 client.limit=2 server.service_ms={"list":[100,300,500]})"_s);
    }

    static const StepLog &logOf(const ProgramRun &run) { return run.trace.program().steps(); }

    static QString variablesAt(const StepLog &log, double ms)
    {
        return variablesAfter(log, log.stepAt(fromMs(ms)).value()).remove(u'*');
    }

    static QString lastTasks(const ProgramRun &run)
    {
        return tasksAfter(logOf(run), logOf(run).steps().size() - 1);
    }

    static ProgramRun byHand(Program program, std::vector<SchedulerChoice> choices)
    {
        program.choices = std::move(choices);
        return {threeJobs(), std::move(program)};
    }

    static SchedulerChoice answer(int job, double ms, Kind kind = Kind::Reply)
    {
        return {kind, fromMs(ms), static_cast<JobId>(job), 1};
    }

    static SchedulerChoice line(std::uint32_t thread, double ms = 0)
    {
        return {.kind = Kind::Thread, .at = fromMs(ms), .thread = thread};
    }

    static Program semaphore()
    {
        return programOf(u"a.js"_s, uR"(let free = limit; const waiting = [];
async function send(id) {
  if (free > 0) free--; else await new Promise((go) => waiting.push(go));
  await get(id);
  if (waiting.length > 0) waiting.shift()(); else free++;
}
for (let id = 1; id <= jobs; id++) send(id);)"_s);
    }

    static Program threads(const QString &body)
    {
        return programOf(
            u"a.py"_s,
            u"import threading, urllib.request; total = 0; a, b = threading.Lock(), "
            u"threading.Lock()\n"
            "def work(job):\n    global total\n"_s
                + body
                + u"\nboth = [threading.Thread(target=work, args=[job]) for job in (1, 2)]\n"
                  "for each in both: each.start()\nfor each in both: each.join()\nprint(total)"_s);
    }

private slots:
    void variablesAreFoundWhereverAProgramKeepsThem_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("at50");
        QTest::addColumn<QString>("at350");
        QTest::newRow("a module's top level, with no closure")
            << "a.mjs"
            << "let done = 0;\nfor (const id of [1, 2, 3]) { await get(id); done++; }"
            << "done=0"
            << "done=1";
        QTest::newRow("a closure") << "a.js"
                                   << R"(function make(n) { let active = 0; const queue = [];
const next = () => { active--; queue.shift()?.(); };
return (task) => { const run = () => { active++; task().then(next); }; active < n ? run() : queue.push(run); }; }
const add = make(limit); for (let id = 1; id <= jobs; id++) add(() => get(id));)"
                                   << "active=2; queue=1 item"
                                   << "active=1; queue=0 items";
        QTest::newRow("private fields, in TypeScript") << "a.ts"
                                                       << R"(class Count { #open: number = 0;
async run(id: number) { this.#open++; await get(id); this.#open--; } }
const count = new Count(); [1, 2, 3].forEach((id) => count.run(id));)"
                                                       << "count.#open=3"
                                                       << "count.#open=1";
        QTest::newRow("p-limit") << "a.mjs"
                                 << R"(import pLimit from 'p-limit'; const gate = pLimit(limit);
await Promise.all([1, 2, 3].map((id) => gate(() => get(id))));)"
                                 << "gate.pendingCount=1; gate.activeCount=2"
                                 << "gate.pendingCount=0; gate.activeCount=1";
        QTest::newRow("not those of each job") << "a.js"
                                               << R"(let ended = 0;
async function send(id) { let own = 0; const bump = () => own += id; bump(); await get(id); bump(); ended++; }
[1, 2, 3].forEach(send);)"
                                               << "ended=0"
                                               << "ended=2";
        QTest::newRow("no getter is called")
            << "a.js"
            << R"(const box = { reads: 0, n: 0, get size() { return ++this.reads; } };
[1, 2, 3].forEach(async (id) => { await get(id); box.n++; });)"
            << "box.reads=0; box.n=0"
            << "box.reads=0; box.n=2";
        QTest::newRow("main's locals, and a semaphore") << "a.py"
                                                        << R"(async def main():
    slots, done = asyncio.Semaphore(limit), []
    async def send(job):
        async with slots:
            tries = 0
            await get(job)
            tries += 1
        done.append(str(job))
    await asyncio.gather(*map(send, (1, 2, 3)))
asyncio.run(main()))"
                                                        << "done=0 items; slots=0 free, 1 waiting"
                                                        << "done=2 items; slots=1 free";
        QTest::newRow("fields and named keys, but no property") << "a.py"
                                                                << R"(class Box:
    open = reads = 0
    def __init__(self): self.open = 0
    def __len__(self): self.reads += 1; return 1
    @property
    def size(self): return len(self)
box, stats = Box(), {'ok': 0}
async def send(job):
    box.open += 1; await get(job); box.open -= 1; stats['ok'] += 1
async def main(): await asyncio.gather(*map(send, (1, 2, 3)))
asyncio.run(main()))"
                                                                << R"(box.open=3; stats["ok"]=0)"
                                                                << R"(box.open=1; stats["ok"]=2)";
    }

    void variablesAreFoundWhereverAProgramKeepsThem()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        const ProgramRun run(threeJobs(), programOf(name, text));
        QCOMPARE(run.end.reason, EndReason::Complete);
        QTEST(variablesAt(logOf(run), 50), "at50");
        QTEST(variablesAt(logOf(run), 350), "at350");
    }

    void aTaskIsReadyBeforeItRuns()
    {
        const ProgramRun run(threeJobs(), semaphore());
        const StepLog &log = logOf(run);
        QCOMPARE(
            tasksAfter(log, 0),
            u">top level ended | send1 waiting 5 job 1 | send2 waiting 5 job 2 | send3 waiting 4"_s);
        QCOMPARE(tasksAfter(log, 1), u">send1 ended | send2 waiting 5 job 2 | send3 ready 4"_s);
        QCOMPARE(variablesAfter(log, 1), u"free=0; waiting=0 items*"_s);
        QCOMPARE(tasksAfter(log, 2), u"send2 waiting 5 job 2 | >send3 waiting 5 job 3"_s);
        QCOMPARE(log.steps()[2].at, fromMs(100));
    }

    void aBlockingSleepKeepsReadyTasksFromRunning()
    {
        const ProgramRun run(threeJobs(), programOf(u"a.py"_s, uR"(async def send(job):
    time.sleep(1)
    await get(job)
async def main(): await asyncio.gather(send(1), send(2), send(3))
asyncio.run(main()))"_s));
        QCOMPARE(
            tasksAfter(logOf(run), logOf(run).stepAt(fromMs(500)).value()),
            u"top level waiting 6 | main waiting 5 | >send1 waiting 3 (job = 1) | send2 ready 2 (job = 2) | send3 ready 2 (job = 3)"_s);
    }

    void aRecordingKeepsThemAndNoSecret_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::newRow("JavaScript")
            << "a.mjs"
            << R"(let state = 'idle', token = ''; const seen = {}; let pin = 0;
await get(1); state = 'busy'; token = process.env.STEPS_TOKEN; pin = +process.env.STEPS_PIN; seen[token] = 1; await get(2); seen[token]++; await get(3);)";
        QTest::newRow("Python")
            << "a.py"
            << R"(state, token, seen, pin = 'idle', '', {}, int(os.environ['STEPS_PIN'])
async def main():
    global state, token
    await get(1); state = 'busy'; code = pin; own = token = os.environ['STEPS_TOKEN']; seen[token] = 1; await get(2); seen[token] += 1; await get(3)
asyncio.run(main()))";
    }

    void aRecordingKeepsThemAndNoSecret()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        qputenv("STEPS_TOKEN", "hush");
        qputenv("STEPS_PIN", "4711");
        const ProgramRun run(threeJobs(), programOf(name, text));
        QTemporaryFile file;
        QVERIFY(file.open());
        writeRecording(file, run.trace, run.end, false);
        file.close();
        const Recording recording = loadRecording(file.fileName());
        const StepLog &log = recording.trace->program().steps();
        QVERIFY(variablesAt(log, 50).contains(uR"(state="idle")"_s));
        QVERIFY(variablesAt(log, 150).contains(uR"(state="busy")"_s));
        QCOMPARE(log.steps().size(), logOf(run).steps().size());
        std::string told;
        for (Position at = 0; at < recording.trace->size(); ++at) {
            if (const auto piece = recording.trace->event(at).as<TextGiven>())
                Printed{piece->bytes, piece->size}.appendTo(told);
        }
        QVERIFY(told.find("hush") == std::string::npos && told.find("4711") == std::string::npos);
    }

    void pastTheLastStepThatIsKeptNothingIsShown()
    {
        for (
            const Program &program :
            {programOf(
                 u"a.mjs"_s,
                 u"let n = 0; await get(1); while (n < 6000) { n++; await sleep(1); }\nawait get(2); await get(3);"_s),
             programOf(
                 u"a.py"_s,
                 u"async def main():\n    await get(1)\n    for n in range(6000): await asyncio.sleep(0.001)\n    await get(2); await get(3)\nasyncio.run(main())"_s)}) {
            const ProgramRun run(threeJobs(), program);
            QCOMPARE(run.end.reason, EndReason::Complete);
            QVERIFY(logOf(run).steps().size() <= 5000);
            QVERIFY(logOf(run).stepAt(fromMs(4000)));
            QVERIFY(!logOf(run).stepAt(run.end.at));
        }
    }

    void repliesComeAsTheyAreChosen()
    {
        QCOMPARE(byHand(semaphore(), {}).ends(), u"-, -, -; stop_ms"_s);
        QCOMPARE(
            byHand(semaphore(), {answer(2, 1000, Kind::Error), answer(3, 2000), answer(1, 3000)})
                .ends(),
            u"3000 200, 1000 500, 2000 200; complete"_s);
    }

    void aTimerFiresOnlyOnceItIsChosen()
    {
        const Program program = programOf(u"a.js"_s, uR"(let busy = 0, next = 1;
async function start() { if (busy >= 1) return; await sleep(50); busy++; if (next <= jobs) { await get(next++); busy--; start(); } }
start();)"_s);
        const ProgramRun waiting = byHand(program, {});
        QCOMPARE(logOf(waiting).nextTimer(), fromMs(50));
        const ProgramRun fired = byHand(program, {{Kind::Timer, fromMs(50)}});
        QCOMPARE(logOf(fired).nextTimer(), kNever);
        QCOMPARE(lastTasks(fired), u">start waiting 3 job 1"_s);
    }

    void aSleepBeforeTheFirstRequestIsNoJob()
    {
        const Program program = plainProgram(
            u"a.mjs"_s, u"const sleep = (ms) => new Promise((go) => setTimeout(go, ms));\n"
                        "await sleep(50); await sleep(50); await fetch('http://example.com/');"_s);
        QCOMPARE(byHand(program, {{Kind::Timer, fromMs(50)}}).summary().ok, 0);
    }

    void anUpdateIsLostOnlyInTheOrderThatLosesIt()
    {
        const Program program = threads(
            u"    urllib.request.urlopen(f\"{os.environ['QUEUESCOPE_URL']}/{job}\")\n    seen = total\n    total = seen + 1"_s);
        std::vector choices{line(2), line(3), answer(1, 1000), line(2, 1000), answer(2, 2000)};
        QCOMPARE(
            lastTasks(byHand(program, choices)),
            u"main thread waiting 10 | thread 2 ready 7 (job = 1, seen = 0) | >thread 3 ready 6 (job = 2)"_s);
        const auto totalAfter = [&](std::initializer_list<std::uint32_t> order) {
            std::vector all = choices;
            for (const std::uint32_t thread : order)
                all.push_back(line(thread, 2000));
            return byHand(program, all).output();
        };
        QCOMPARE(totalAfter({2, 3, 3}), u"2000 2"_s);
        QCOMPARE(totalAfter({3, 3, 2}), u"2000 1"_s);
    }

    void aDeadlockIsCausedByHand_data()
    {
        QTest::addColumn<QString>("body");
        QTest::newRow("on two lines") << "    with a if job == 1 else b:\n        with b if job == "
                                         "1 else a:\n            total += 1";
        QTest::newRow("on one line")
            << "    with a if job == 1 else b, b if job == 1 else a:\n        total += 1";
    }

    void aDeadlockIsCausedByHand()
    {
        QFETCH(const QString, body);
        const ProgramRun near = byHand(threads(body), {line(2), line(3), line(2)});
        QCOMPARE(near.end.reason, EndReason::StopTime);
        QVERIFY(variablesAt(logOf(near), 0).contains(u"a=held by thread 2; b=held by thread 3"_s));
        const ProgramRun stuck = byHand(threads(body), {line(2), line(3), line(2), line(3)});
        QCOMPARE(stuck.end.reason, EndReason::ProgramFailed);
        QVERIFY2(stuck.ends().contains(u"eadlock"_s), qPrintable(stuck.ends()));
    }
};

QS_SUITE(StepsTest);

} // namespace qs::test

#include "tst_steps.moc"
