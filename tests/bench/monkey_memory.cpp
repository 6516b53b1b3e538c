// Whether the window's memory grows under random use. Arguments: a seed, and a number of rounds.

#include "monkey.h"
#include "own_home.h"
#include "platform.h"

#include <QApplication>

int main(int argc, char **argv)
{
    constexpr int kActsPerRound = 2000;
    constexpr double kAllowedMb = 5;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // Qt would warn, at every menu, of what a window without a screen cannot do.
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const qs::test::OwnHome home;
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    const int rounds = std::max(2, arguments.value(2, QStringLiteral("10")).toInt());

    qs::MainWindow window;
    window.navigator().go(&qs::Workspace::setAllControls, true);
    window.show();
    qs::test::Monkey monkey(window, arguments.value(1).toUInt());
    std::vector<double> heaps;
    for (int round = 1; round <= rounds; ++round) {
        for (int act = 0; act < kActsPerRound; ++act)
            monkey.act();
        monkey.tidyUp();
        heaps.push_back(static_cast<double>(qs::platform::heapInUse()) / 1e6);
        std::printf("after %5d acts: %.1f MB, %lld widgets\n", round * kActsPerRound, heaps.back(),
                    static_cast<long long>(QApplication::allWidgets().size()));
        std::fflush(stdout);
    }
    // The first half builds the panels and fills the caches, which go on rising and falling.
    const auto half = heaps.begin() + rounds / 2;
    const double growth =
        *std::min_element(half, heaps.end()) - *std::max_element(heaps.begin(), half);
    std::printf("the second half stays %+.1f MB from the first's peak or above: %s\n", growth,
                growth <= kAllowedMb ? "ok" : "MISSED");
    return growth <= kAllowedMb ? 0 : 1;
}
