// The window, watching a client, for classroom.py. It prints its port, and once that many requests
// have ended as its argument says, what it saw and the longest that it kept an input waiting.

#include "main_window.h"
#include "own_home.h"
#include "scenario_reader.h"
#include "watched_source.h"

#include <QApplication>
#include <QElapsedTimer>

using namespace qs;

int main(int argc, char **argv)
{
    const test::OwnHome home;
    const QApplication application(argc, argv);
    const int requests = QApplication::arguments().value(1).toInt();
    MainWindow window;
    window.resize(1280, 720);
    window.navigator().go(&Workspace::setAllControls, true);
    window.show();
    window.bench().open({readScenario(parseJson(R"({"jobs": []})"))});
    window.bench().watch({});

    QElapsedTimer sinceTick;
    qint64 longestMs = 0;
    QTimer ticks;
    ticks.callOnTimeout([&] {
        const auto *watched = dynamic_cast<const WatchedSource *>(&window.bench().source());
        if (watched == nullptr || watched->isBusy())
            return;
        if (!sinceTick.isValid()) {
            std::printf("listening on http://127.0.0.1:%d\n", watched->port());
            static_cast<void>(std::fflush(stdout));
            sinceTick.start();
        }
        const qint64 waitedMs = sinceTick.restart();
        if (watched->trace().size() > 0)
            longestMs = std::max(longestMs, waitedMs);
        if (const int ok = watched->trace().series(Gauge::Ok).latest(); ok >= requests) {
            std::printf("%d %d %lld\n", ok, watched->trace().series(Gauge::InFlight).peak(),
                        longestMs);
            QApplication::exit();
        }
    });
    ticks.start(5);
    return QApplication::exec();
}
