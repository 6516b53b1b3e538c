#include "program_trials.h"
#include "programs.h"
#include "suite.h"
#include "written_limit.h"

namespace qs::test {

using namespace Qt::StringLiterals;

/// What a check makes of a program that was not written for it: its limit, its call, its policies.
class ProgramIntentTest : public QObject
{
    Q_OBJECT

    const GradedTask m_task{3, 12};

    ProgramVerdict verdictOn(const char *name, const QString &text) const
    {
        return tryProgram(plainProgram(QLatin1String(name), text), m_task, {.runs = 35});
    }

private slots:
    void aLimitInTheTextIsTakenOnlyWhereNoneWasAskedFor()
    {
        const Program program = plainProgram(
            u"a.js"_s,
            u"let next = 0; for (let n = 0; n < 4; n++) (async () => { while (next < 20) "
            "await fetch('http://a.invalid/' + next++) })()"_s);
        const ProgramVerdict asked = tryProgram(program, m_task, {.runs = 9});
        QCOMPARE(faultsOf(asked), u"limit_kept"_s);
        QCOMPARE(asked.notes.at(0).kind, "own_limit");
        const ProgramVerdict guessed =
            tryProgram(program, m_task, {.runs = 9, .takesOwnLimit = true});
        QVERIFY(guessed.passed() && guessed.task.limit == 4 && guessed.task.jobs == 20);
    }

    void aLimitIsReadFromTheText_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("peak");
        QTest::addColumn<int>("limit");
        const auto row = [](const char *text, int peak, int limit) {
            QTest::newRow(text) << QString::fromUtf8(text) << peak << limit;
        };
        row("limit = pLimit(3); for (p = 1; p <= 15; p++) {}", 15, 3);
        row("MAX_CONCURRENT = 3; ids = [5]", 5, 3);
        row("new Pool({ max_workers: 4 })", 1, 4);
        row("this.max = 2", 2, 2);
        row("run(5, items); page.limit = 10", 5, 5);
        row("run(5, items); retryLimit = 2; RATE_LIMIT = 4", 5, 5);
        row("workers = 4; slots = 6", 6, 6);
        row("workers = 4; slots = 6", 9, 0);
        row("get('/a?limit=4') // limit = 2", 7, 0);
        row("all(15)", 15, 0);
    }

    void aLimitIsReadFromTheText()
    {
        QFETCH(const QString, text);
        QFETCH(const int, peak);
        QTEST(
            limitWrittenIn(plainProgram(u"a.js"_s, text), peak, 15).value_or(WrittenLimit()).value,
            "limit");
    }

    void pacingPassesAndBatchesWithPausesDoNot_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("faults");
        const auto workers = [](const char *before, const char *after) {
            return u"let next = 0, at = 0; for (const _ of 'abc') (async () => { while (next < 12) "
                   u"{ "
                   "const id = next++; %1; await get(id); %2 } })()"_s.arg(QLatin1String(before),
                                                                           QLatin1String(after));
        };
        QTest::newRow("starts are 1.5 s apart") << workers(
            "await sleep((at = Math.max(at + 1500, performance.now())) - performance.now())", "")
                                                << "";
        QTest::newRow("ten in a minute")
            << workers("if (id >= 10) await sleep(60e3 - performance.now())", "") << "";
        QTest::newRow("a pause after each") << workers("", "await sleep(2000)") << "";
        QTest::newRow("batches, and polling")
            << "let busy = 0; for (let id = 0; id < 12; id++) { if (busy === 3) while (busy) await "
               "sleep(70); busy++; get(id).then(() => busy--) }"
            << "slots_busy";
        QTest::newRow("batches") << "for (let id = 0; id < 12; id += 3) { await Promise.all([id, "
                                    "id + 1, id + 2].map(get)); await sleep(2000) }"
                                 << "slots_busy";
    }

    void pacingPassesAndBatchesWithPausesDoNot()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, faults);
        const ProgramVerdict verdict =
            verdictOn("a.mjs", u"const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));"
                               "const get = (id) => fetch('http://a.invalid/' + id, { signal: "
                               "AbortSignal.timeout(90e3) })"
                               ".catch(() => {});"_s
                                   + text);
        QCOMPARE(faultsOf(verdict), faults);
        QCOMPARE(std::ranges::count(verdict.notes, "paces", &protocol::Note::kind),
                 faults.isEmpty() ? 1 : 0);
    }

    void theExplanationNamesThePlainestCause_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("says");
        const QString queue =
            u"const limiter = (most) => { let busy = 0; const waiting = []; const next = () => { "
            u"while "
            "(busy < most && waiting.length) { busy++; waiting.shift()() } }; const free = () => { "
            "busy--; next() }; return (task) => new Promise((ok, no) => { waiting.push(() => "
            "task().%1); next() }) }"_s;
        QTest::newRow("an error comes before a throw")
            << "a.js" << queue.arg(u"then((value) => { ok(value); free() }, no)")
            << "With 4 jobs, of which jobs 1, 2 and 3 fail: never requested: job 4";
        QTest::newRow("a throw") << "a.js" << queue.arg(u"then(ok, no).finally(free)")
                                 << "its slot must be freed all the same.";
        QTest::newRow("a timeout") << "a.js"
                                   << "let next = 0; for (const _ of 'abc') (async () => { while "
                                      "(next < 12) await Promise.race("
                                      "[fetch('http://a.invalid/' + next++).catch(() => {}), new "
                                      "Promise((go) => setTimeout(go, 5000))]) })()"
                                   << "A timeout that frees a slot must also abort its request.";
        QTest::newRow("workers that have died")
            << "a.py"
            << "import queue, threading, urllib.request\nq = queue.Queue()\ndef work():\n"
               "  while True: urllib.request.urlopen(q.get()); q.task_done()\n"
               "for n in range(12): q.put(f'http://a.invalid/{n}')\n"
               "for _ in 'abc': threading.Thread(target=work, daemon=True).start()\nq.join()"
            << "(line 4) had ended thread";
        QTest::newRow("threads that are not to blame")
            << "a.py"
            << "import concurrent.futures as f, urllib.request\nwith f.ThreadPoolExecutor(3) as "
               "pool:\n"
               "  for n in range(12): pool.submit(urllib.request.urlopen, "
               "f'http://a.invalid/{n}').exception()"
            << "When no request fails: only 1 of 3 slots";
    }

    void theExplanationNamesThePlainestCause()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        QFETCH(const QString, says);
        const std::string said =
            verdictOn(qPrintable(name), text).counterexample.value().scenario.description;
        QVERIFY2(QString::fromStdString(said).contains(says), said.c_str());
    }

    void requestsMayBeLeftOutOnlyIfTheyDependOnAnother()
    {
        const QString get =
            u"const get = async (path) => { if (!(await fetch('http://a.invalid/' + "
            "path)).ok) throw new Error(path) };"_s;
        const ProgramVerdict pages = verdictOn(
            "a.js",
            get
                + u"const users = [1, 2, 3, 4, 5, 6]; for (const _ of 'abc') (async () => { while "
                  "(users.length) { const user = users.pop(); try { for (const page of '12') "
                  "await get(`${user}/${page}`) } catch (error) { console.error(error) } } })()"_s);
        QCOMPARE(faultsOf(pages), QString());
        QCOMPARE(std::ranges::count(pages.notes, "skips_requests", &protocol::Note::kind), 1);
        const ProgramVerdict dying = verdictOn(
            "a.js",
            get
                + u"const names = [...'abcdefghijkl']; for (const _ of 'abc') (async () => { "
                  "while (names.length) await get(names.pop()) })().catch(console.error)"_s);
        QCOMPARE(faultsOf(dying), u"all_requested"_s);
    }

    void aLimiterMayWaitAfterAnError_data()
    {
        QTest::addColumn<QString>("text");
        const QString limiter =
            u"const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms)); let until = 0;"
            "const limiter = (most) => { const waiting = []; return async (task) => { if (most > "
            "0) most--; "
            "else await new Promise((go) => waiting.push(go)); try { %1 } finally { waiting.length "
            "? "
            "waiting.shift()() : most++ } } }"_s;
        QTest::newRow("in the slot of the task") << limiter.arg(
            u"for (let n = 0; ; n++) try { return await task() } catch (error) { if (n > 1) throw "
            "error; await sleep(2000 * 2 ** n) }");
        QTest::newRow("in every slot") << limiter.arg(
            u"while (performance.now() < until) await sleep(until - performance.now()); try { "
            u"return await "
            "task() } catch (error) { until = performance.now() + 5000; throw error }");
    }

    void aLimiterMayWaitAfterAnError()
    {
        QFETCH(const QString, text);
        const ProgramVerdict verdict = verdictOn("a.js", text);
        QVERIFY2(verdict.passed(), qPrintable(faultsOf(verdict) + verdict.obstacle));
    }

    void theCallIsGuessed_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("call");
        QTest::addColumn<QString>("other");
        const QString gate =
            u"class Gate { constructor(%1) { this.free = most; this.waiting = [] } async run(task) "
            u"{ if "
            "(this.free > 0) this.free--; else await new Promise((go) => this.waiting.push(go)); "
            "try { return "
            "await task() } finally { this.waiting.length ? this.waiting.shift()() : this.free++ } } %2 }"_s;
        QTest::newRow("no method of Node's is called")
            << "a.js" << u"const nothing = () => {}; process.env.DEBUG;"_s + gate.arg(u"most", u"")
            << "new Gate(limit).run(task)"
            << "";
        QTest::newRow("a name in JavaScript")
            << "a.js" << gate.arg(u"name, most = 2", u"") << "new Gate('-', limit).run(task)"
            << "";
        QTest::newRow("two ways in JavaScript")
            << "a.js"
            << gate.arg(u"most", u"async each(tasks) { const all = []; const work = async () => { "
                                 u"while (all.length "
                                 "< tasks.length) await all[all.push((async () => "
                                 "tasks[all.length]())()) - 1].catch(() => {}) }; await "
                                 "Promise.all(Array.from({ length: this.free }, work)); return "
                                 "Promise.allSettled(all) }")
            << "new Gate(limit).run(task)"
            << "new Gate(limit).each(tasks)";
        const QString pool =
            u"import concurrent.futures as f\nclass Pool:\n  def __init__(self, name, "
            "most=2): self.pool = f.ThreadPoolExecutor(most)\n  def add(self, task): "
            "return self.pool.submit(task)\n"_s;
        QTest::newRow("a name in Python") << "a.py" << pool << R"(Pool("-", limit).add(task))"
                                          << "";
        QTest::newRow("two ways in Python")
            << "a.py"
            << pool + u"  def each(self, task, items): return list(self.pool.map(task, items))"_s
            << R"(Pool("-", limit).each(task, items))"
            << R"(Pool("-", limit).add(task))";
    }

    void theCallIsGuessed()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        QFETCH(const QString, other);
        const ProgramVerdict verdict = tryProgram(plainProgram(name, text), m_task, {.runs = 3});
        QVERIFY2(verdict.passed(), qPrintable(faultsOf(verdict) + verdict.obstacle));
        QTEST(QString::fromStdString(verdict.caller.value().call), "call");
        const auto note = std::ranges::find(verdict.notes, "other_calls", &protocol::Note::kind);
        QCOMPARE(note != verdict.notes.end(), !other.isEmpty());
        QVERIFY(other.isEmpty() || QString::fromStdString(note->text).contains(other));
    }
};

QS_SUITE(ProgramIntentTest);

} // namespace qs::test

#include "tst_program_intent.moc"
