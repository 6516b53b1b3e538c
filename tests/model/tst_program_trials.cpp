#include "examples.h"
#include "invocation.h"
#include "program_trials.h"
#include "programs.h"
#include "scenario_reader.h"
#include "suite.h"

namespace qs::test {

using namespace Qt::StringLiterals;

class ProgramTrialsTest : public QObject
{
    Q_OBJECT

    using Result = ProgramVerdict::Result;

    const GradedTask m_task{3, 12};

    /// Workers that take each job `id` in turn, and do `body` with it.
    static QString workersWith(const char *body, const char *ending = "")
    {
        return u"let next = 1; const worker = async () => { while (next <= jobs) { const id = "
               u"next++; %1 } };"
               "Promise.all(Array.from({ length: limit }, worker))%2"_s.arg(QLatin1String(body),
                                                                            QLatin1String(ending));
    }

    ProgramVerdict verdictOn(const char *name, const QString &text) const
    {
        return tryProgram(plainProgram(QLatin1String(name), text), m_task, {.runs = 35});
    }

    /// A limiter that runs `ended` with each response `r`, and then fills its slots.
    static QString limiterWith(const char *ended)
    {
        return u"let next = 1, busy = 0, last = -1, errors = 0; function fill() { while (busy < "
               u"limit && next <= jobs) { busy++;"
               "get(next++).then((r) => { %1; fill() }) } } fill()"_s.arg(QLatin1String(ended));
    }

private slots:
    void theExamplesPassIfTheyAreCalledRight()
    {
        for (const Language language : {Language::JavaScript, Language::Python}) {
            for (Example example : examplesIn(language)) {
                example.program.permit = 1;
                const ProgramVerdict verdict = tryProgram(example.program, m_task, {.runs = 35});
                QVERIFY2(verdict.passed() == example.title.endsWith(u"(right)"),
                         example.program.name.c_str());
                QCOMPARE(verdict.counterexample.has_value(), !verdict.passed());
            }
        }
    }

    void rareFaultsAreFoundAndShrunk_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("fault");
        QTest::addColumn<int>("mostJobs");
        QTest::newRow("a leak") << limiterWith("if (r.ok) busy--") << "all_requested" << 4;
        QTest::newRow("two errors in a row")
            << limiterWith("errors = r.ok ? 0 : errors + 1; if (errors !== 2) busy--")
            << "slots_busy" << 9;
        QTest::newRow("two answers in one moment")
            << limiterWith("busy -= last === performance.now() ? 2 : 1; last = performance.now()")
            << "limit_kept" << 7;
        QTest::newRow("again after a success")
            << limiterWith("busy--; if (r.ok && errors++ === 0) next--") << "all_requested" << 2;
        QTest::newRow("a slip at an error")
            << limiterWith("if (!r.ok) r.error.text; busy--") << "all_requested" << 1;
        QTest::newRow("it stops without an error")
            << workersWith("if (!(await get(id)).ok) return") << "all_requested" << 4;
        QTest::newRow("it logs each error, and loses a slot to each")
            << workersWith("if (!(await get(id)).ok) return console.error(id)") << "all_requested"
            << 5;
        QTest::newRow("it exits before its answers")
            << workersWith("await get(id); if (next > jobs) process.exit()") << "all_requested"
            << 2;
    }

    void rareFaultsAreFoundAndShrunk()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, fault);
        QFETCH(const int, mostJobs);
        const ProgramVerdict verdict = tryProgram(programOf(u"a.js"_s, text), m_task, {.runs = 35});
        QVERIFY2(faultsOf(verdict).contains(fault), qPrintable(faultsOf(verdict)));
        const Scenario &small = verdict.counterexample.value().scenario;
        QVERIFY2(small.jobCount() <= mostJobs, small.description.c_str());
    }

    void aRightLimiterPassesHoweverItIsWritten_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("callbacks") << limiterWith("busy--");
        QTest::newRow("polling")
            << "let busy = 0; for (let id = 1; id <= jobs; id++) { while (busy >= limit) await "
               "sleep(250); busy++; get(id).then(() => busy--) }";
        QTest::newRow("a race") << "const open = new Set(); for (let id = jobs; id > 0; id--) { "
                                   "const p = get(id).then(() => open.delete(p)); if "
                                   "(open.add(p).size >= limit) await Promise.race(open) }";
        QTest::newRow("it exits") << limiterWith(
            "if (--busy === 0 && next > jobs) process.exit(1)");
        QTest::newRow("slow polling")
            << "let busy = 0; for (let id = 1; id <= jobs; id++) { while (busy >= limit) await "
               "sleep(2000); busy++; get(id).then(() => busy--) }";
        QTest::newRow("it stops at an error")
            << workersWith("if (!(await get(id)).ok) throw new Error('no')");
        QTest::newRow("it logs the first error")
            << workersWith("if (!(await get(id)).ok) throw new Error('no')", ".catch(console.log)");
        QTest::newRow("it backs off in its slot")
            << workersWith("for (let n = 0; n < 3 && !(await get(id).catch(() => ({}))).ok; n++) "
                           "await sleep(5000)");
        QTest::newRow("it times out and retries without end")
            << workersWith("while (!(await get(id, { signal: AbortSignal.timeout(2500) }).catch(() "
                           "=> ({}))).ok) await sleep(500)");
        QTest::newRow("a global") << "globalThis.taken ||= 0; for (let i = 0; i < limit; i++) "
                                     "(async () => { while (taken < jobs) await get(++taken) })()";
    }

    void aRightLimiterPassesHoweverItIsWritten()
    {
        QFETCH(const QString, text);
        const ProgramVerdict verdict = tryProgram(programOf(u"a.js"_s, text), m_task, {.runs = 35});
        QCOMPARE(faultsOf(verdict), QString());
        QCOMPARE(verdict.runs, 35);
    }

    void whatARunLeavesBehindFailsNoOther()
    {
        // From 3.14 on, Python makes no loop unasked.
        const QString closesItsLoop =
            u"try: asyncio.get_event_loop()\n"
            "except RuntimeError: asyncio.set_event_loop(asyncio.new_event_loop())\n"
            "loop = asyncio.get_event_loop(); loop.run_until_complete(get(1)); loop.run_until_complete(get(2)); loop.close()"_s;
        for (const Program &program :
             {programOf(u"a.py"_s, closesItsLoop),
              programOf(u"a.js"_s,
                        u"if (!Math.wasHere) get(1).then(() => get(2)); Math.wasHere = true"_s)}) {
            const ProgramVerdict verdict = tryProgram(program, {1, 2}, {.runs = 4});
            QVERIFY2(verdict.passed(), qPrintable(verdict.checks.front().detail));
        }
    }

    void theUsersOtherFilesStartAfreshInEachRun()
    {
        Invocation program(uR"(echo 'let n = 0; export const take = () => ++n' > count.mjs
            echo 'import { take } from "./count.mjs"; for (const _ of "ab") await fetch(`${process.env.QUEUESCOPE_URL}/${take()}`)' > a.mjs
            echo 'let n = 0; exports.take = () => ++n' > count.js
            echo 'const go = () => fetch(`${process.env.QUEUESCOPE_URL}/${require("./count").take()}`); go().then(go)' > a.js
            echo 'left = [1, 2]' > count.py
            echo 'import asyncio, os, queuescope, count; [asyncio.run(queuescope.fetch(os.environ["QUEUESCOPE_URL"] + f"/{count.left.pop()}")) for _ in "ab"]' > a.py
            for file in a.mjs a.js a.py; do (qs grade --code $file --limit 1 --jobs 2 --runs 3) || exit 1; done)"_s);
        QVERIFY2(program.finish() == 0, program.readAllStandardOutput());
    }

    void theOrderOfTheOutputIsChecked()
    {
        Program solution =
            loadProgram(QStringLiteral(SOURCE_DIR "/resources/limiters/solution.js"));
        QCOMPARE(faultsOf(tryProgram(solution, {3, 12, true}, {.runs = 35})), QString());
        QCOMPARE(faultsOf(tryProgram(
                     programOf(u"a.js"_s, limiterWith("r.text().then(console.log); busy--")),
                     {3, 12, true}, {.runs = 35})),
                 u"order_kept"_s);
    }

    void theCounterexampleShowsTheFaultUnderRun()
    {
        const QString file = QStringLiteral(SOURCE_DIR "/resources/examples/7-check-then-claim.js");
        Invocation program(u"qs grade --code '%1' --limit 3 --jobs 12 --json"_s.arg(file));
        QCOMPARE(program.finish(), 1);
        const Json verdict = program.json();
        QVERIFY(verdict["runs"] == 300 && verdict["checks"]["limit_kept"]["passed"] == false);
        QVERIFY(ProgramRun(readScenario(verdict["counterexample"]), loadProgram(file))
                    .end.totals.peakInFlight
                > 3);
    }

    void aTaskMayForbidAPolicy_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("policy");
        const auto row = [](LimiterPolicy policy, const QString &text) {
            QTest::newRow(kPolicyNames.at(static_cast<std::size_t>(policy)))
                << text << static_cast<int>(policy);
        };
        row(LimiterPolicy::Retries, workersWith("if (!(await get(id)).ok) await get(id)"));
        row(LimiterPolicy::Timeouts,
            workersWith("await get(id, { signal: AbortSignal.timeout(60e3) }).catch(() => {})"));
        row(LimiterPolicy::Stopping, workersWith("if (!(await get(id)).ok) throw new Error('no')"));
        row(LimiterPolicy::Polling,
            u"let busy = 0; for (let id = 1; id <= jobs; id++) { while (busy >= limit) await "
            "sleep(50); busy++; get(id).then(() => busy--) }"_s);
    }

    void aTaskMayForbidAPolicy()
    {
        QFETCH(const QString, text);
        QFETCH(const int, policy);
        const Program program = programOf(u"a.js"_s, text);
        GradedTask task = m_task;
        QVERIFY(tryProgram(program, task, {.runs = 15}).passed());
        task.forbidden = {static_cast<LimiterPolicy>(policy)};
        QVERIFY(faultsOf(tryProgram(program, task, {.runs = 15})).contains(u"all_requested"));
    }

    void whatCannotBeCheckedHasNoVerdict_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("says");
        QTest::newRow("syntax") << "a.py"
                                << "\ndef ("
                                << "could not be run: line 2: SyntaxError";
        QTest::newRow("a missing package") << "a.js"
                                           << "require('no-such-package')"
                                           << "npm install no-such-package";
        QTest::newRow("nothing in it") << "a.js"
                                       << ""
                                       << "It starts no work";
        QTest::newRow("no limiter in it") << "a.py"
                                          << "def add(a, b): return a + b"
                                          << "It starts no work";
        QTest::newRow("too few requests")
            << "a.js"
            << "for (const id of '12') fetch('http://a.invalid/' + id)"
            << "It has only 2 jobs";
        QTest::newRow("another answer than it expects")
            << "a.py"
            << "import json, "
               "urllib.request\njson.load(urllib.request.urlopen('http://a.invalid/'))['title']"
            << "only a small JSON object";
        QTest::newRow("it waits for no answer")
            << "a.mjs"
            << "for (let id = 0; id < 12; id += 3) await Promise.allSettled([0, 1, 2].map((n) => "
               "fetch('http://a.invalid/' + (id + n), { signal: AbortSignal.timeout(0.5) })))"
            << "nothing to check";
    }

    void whatCannotBeCheckedHasNoVerdict()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        QFETCH(const QString, says);
        const ProgramVerdict verdict = verdictOn(qPrintable(name), text);
        QVERIFY2(verdict.obstacle.contains(says), qPrintable(verdict.obstacle));
        QCOMPARE(verdict.result, Result::NoVerdict);
        QVERIFY(std::ranges::none_of(verdict.checks, &Check::wasTested));
    }

    void withoutAVerdictNoCheckShowsAsPassed()
    {
        Invocation program(u"touch a.js && qs grade --code a.js --limit 3 --jobs 12 --json"_s);
        QCOMPARE(program.finish(), 2);
        const Json verdict = program.json();
        QVERIFY(verdict["passed"] == false && verdict["checks"].size() == 3);
        for (const Json &check : verdict["checks"])
            QVERIFY(check["passed"] == false);
        QVERIFY(program.readAllStandardError().contains("--call"));
    }

    void theCallIsShownAndCanBeNamed()
    {
        const QString file =
            QStringLiteral(SOURCE_DIR "/tests/data/limiters/right-scheduler-class.js");
        Invocation guessed(u"qs grade --code '%1' --limit 3 --jobs 12 --runs 9 --json"_s.arg(file));
        QCOMPARE(guessed.finish(), 0);
        const Json verdict = guessed.json();
        QVERIFY(verdict["call"] == "new Scheduler(limit).add(task)"
                && verdict["checks"]["results_kept"]["passed"] == true);
        Invocation named(
            u"qs grade --code '%1' --limit 3 --jobs 12 --runs 9 --call 'new Scheduler(limit + 1).add(task)'"_s
                .arg(file));
        QCOMPARE(named.finish(), 1);
        Invocation unknown(
            u"qs grade --code '%1' --limit 3 --jobs 12 --call 'nothing(limit)'"_s.arg(file));
        QCOMPARE(unknown.finish(), 2);
    }

    void aVerdictSaysWhatWasTriedAndWhatIsUnwise()
    {
        const ProgramVerdict verdict =
            tryProgram(programOf(u"a.py"_s, u"async def main():\n for job in range(jobs):\n  "
                                            u"time.sleep(0.01)\n  await get(job + 1)\n"
                                            " asyncio.sleep(1)\nasyncio.run(main())"_s),
                       {1, 3}, {.runs = 20});
        QVERIFY(verdict.passed());
        QCOMPARE(
            verdict.tried,
            u"Tried: 20 runs of 3 jobs at a limit of 1, with answers that take up to 10 min, errors and dropped connections."_s);
        QStringList notes;
        for (const protocol::Note &note : verdict.notes)
            notes << u"%1 %2"_s.arg(QString::fromStdString(note.kind)).arg(note.line);
        QCOMPARE(notes.join(u", "_s), u"blocks_loop 4, never_awaited 6, stops_at_error 0"_s);
    }
};

QS_SUITE(ProgramTrialsTest);

} // namespace qs::test

#include "tst_program_trials.moc"
