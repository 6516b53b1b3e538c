#include "suite.h"

#include "id_map.h"
#include "ordered_queue.h"

#include <QRandomGenerator>
#include <QTest>

#include <map>
#include <set>

namespace qs::test {

/// The engine's own containers, against the standard library's.
class ContainersTest : public QObject
{
    Q_OBJECT

private slots:
    void anIdMapFindsWhatAMapDoesAndItsOldHandlesGoStale()
    {
        QRandomGenerator random(1);
        IdMap<JobId, int> map;
        std::map<JobId, std::pair<int, Handle>> expected;
        std::vector<Handle> stale;
        for (int step = 0; step < 20'000; ++step) {
            const JobId id = jobAt(random.bounded(1 + step / 20));
            if (const auto entry = expected.extract(id)) {
                const auto [value, handle] = entry.mapped();
                QCOMPARE(map[handle], value);
                QVERIFY(map.take(id) == value);
                stale.push_back(handle);
            } else {
                QVERIFY(!map.contains(id) && !map.take(id));
                expected[id] = {step, map.add(id, step)};
            }
            QCOMPARE(map.size(), std::ssize(expected));
        }
        QVERIFY(std::ranges::none_of(stale, [&](Handle handle) { return map.contains(handle); }));
    }

    void anOrderedQueueGivesTheSmallestFirst_data()
    {
        QTest::addColumn<int>("disorder");
        QTest::newRow("in order") << 1;
        QTest::newRow("nearly in order") << 12;
        QTest::newRow("in any order") << 100'000;
    }

    void anOrderedQueueGivesTheSmallestFirst()
    {
        const QFETCH(int, disorder);
        QRandomGenerator random(1);
        OrderedQueue<int> queue;
        std::multiset<int> expected;
        for (int step = 0; step < 20'000 || !expected.empty(); ++step) {
            const int pushesInTen = step >= 20'000 ? 0 : step / 1000 % 2 == 0 ? 7 : 3;
            if (random.bounded(10) < pushesInTen)
                queue.push(*expected.insert(step + random.bounded(disorder)));
            else if (!expected.empty())
                QCOMPARE(queue.pop(), expected.extract(expected.begin()).value());
            QCOMPARE(queue.empty(), expected.empty());
        }
    }
};

QS_SUITE(ContainersTest);

} // namespace qs::test

#include "tst_containers.moc"
