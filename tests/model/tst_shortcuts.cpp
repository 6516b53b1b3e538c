#include "suite.h"

#include "time_statistics.h"
#include "times_ahead.h"

#include <numeric>
#include <random>

namespace qs::test {

/// What the simulation does for speed gives what the plain way gives.
class ShortcutsTest : public QObject
{
    Q_OBJECT

private slots:
    void percentilesAreThoseOfASortedList()
    {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            std::mt19937_64 random(seed);
            std::vector<Time> times(1 + random() % 400);
            const std::uint64_t bound = std::uint64_t{1} << (seed % 50);
            for (Time &time : times)
                time = Time(random() % bound);
            std::vector<Time> sorted = times;
            std::ranges::sort(sorted);
            const auto atRank = [&](double share) {
                const double rank = std::ceil(share * static_cast<double>(sorted.size()) / 100);
                return sorted[static_cast<std::size_t>(rank) - 1];
            };
            const double meanMs = toMs(std::reduce(sorted.begin(), sorted.end()))
                                  / static_cast<double>(sorted.size());

            times.insert(times.begin(), seed % 3, Time(-1));
            const TimeStatistics found = statisticsOf(times).value();
            QCOMPARE((std::array{found.p50, found.p95, found.p99, found.max}),
                     (std::array{atRank(50), atRank(95), atRank(99), sorted.back()}));
            QCOMPARE(found.meanMs, meanMs);
        }
    }

    void noTimesHaveNoStatistics()
    {
        QVERIFY(!statisticsOf({}));
        QVERIFY(!statisticsOf(std::array{Time(-1), Time(-7)}));
    }

    void timesDrawnAheadAreTheSameInAnyOrder()
    {
        using Kind = Distribution::Kind;
        const std::vector<Distribution> shapes{Distribution::fixed(7),
                                               Distribution::uniform(1, 900),
                                               {Kind::Exponential, 300},
                                               {Kind::Lognormal, 50, 800},
                                               {Kind::List, 0, 0, {1, 2, 3}}};
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            std::mt19937_64 random(seed);
            TimesAhead ahead(seed, Purpose::Service);
            std::array groups{shapes[1], shapes[2]};
            for (std::size_t front = 0; front < 500; ++front) {
                if (random() % 40 == 0) {
                    groups.at(random() % 2) = shapes[random() % shapes.size()];
                    ahead.forget();
                }
                const Distribution &times = groups.at(random() % 8 / 7);
                const JobId job = jobAt(front + random() % 24);
                const auto turn = static_cast<std::uint32_t>(random() % 8 / 7);
                QCOMPARE(ahead.draw(times, job, turn, front),
                         times.sampleTime({seed, number(job), turn, Purpose::Service}, front));
            }
        }
    }
};

QS_SUITE(ShortcutsTest);

} // namespace qs::test

#include "tst_shortcuts.moc"
