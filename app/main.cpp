#include "arguments.h"
#include "bundled_fonts.h"
#include "console.h"
#include "main_window.h"
#include "platform.h"

#include "subcommand.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QLoggingCategory>
#include <QStandardPaths>

#include <future>

namespace qs {
namespace {

// Qt warns of a missing XDG_RUNTIME_DIR, as on a server, though a picture needs none.
void printQtMessage(QtMsgType /*type*/, const QMessageLogContext & /*context*/, const QString &text)
{
    if (!text.contains(u"XDG_RUNTIME_DIR"))
        printNote(text);
}

Exit runWithoutDisplay(const Subcommand &subcommand, int &argc, char **argv)
{
    if (subcommand.paints) {
        qputenv("QT_QPA_PLATFORM", platform::pluginForPictures());
        qInstallMessageHandler(printQtMessage);
    }
    const std::unique_ptr<QCoreApplication> application =
        subcommand.paints ? std::make_unique<QGuiApplication>(argc, argv)
                          : std::make_unique<QCoreApplication>(argc, argv);
    if (subcommand.paints)
        addBundledFonts();
    return execute(subcommand, platform::commandArguments().mid(2));
}

/// On the file or preset that the arguments name, or else on what a crash has left, or else on the
/// classic demo.
Exit runWindow(int &argc, char **argv)
{
    if (!platform::hasDisplay() && argc > 1) {
        throw InputError(
            Tr::tr("\"%1\" is not a command, and there is no display to open it on. See "
                   "\"queuescope --help\".")
                .arg(QString::fromLocal8Bit(argv[1])));
    }
    if (!platform::hasDisplay())
        throw InputError(Tr::tr("there is no display for the window. \"queuescope --help\" lists "
                                "what works without one."));

    // Fonts are found on another core, while this one reaches the display and makes the first
    // widgets.
    const auto fonts = std::async(std::launch::async, platform::preloadFonts);
    const QApplication application(argc, argv);
    const auto families = std::async(std::launch::async, [&fonts] {
        fonts.wait();
        QFontDatabase::families();
    });
    const QStringList words = QApplication::arguments().mid(1);
    if (words.size() > 1 || (words.size() == 1 && words.first().startsWith(u'-'))) {
        throw InputError(Tr::tr("\"%1\" is not a command or an option. See \"queuescope --help\".")
                             .arg(words.first()));
    }
    // A double click starts it in its own folder, which is no place for the user's files.
    if (words.isEmpty() && QDir::current() == QDir(QApplication::applicationDirPath()))
        QDir::setCurrent(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    QApplication::setDesktopFileName(QStringLiteral(QUEUESCOPE_ID));
    addBundledFonts();
    ViewSettings::apply(); // Before the first widget, so that the platform's font is never loaded.
    MainWindow window;
    const bool opened =
        words.isEmpty() ? window.recovery().recover() : window.documents().open(words.first());
    if (!opened)
        window.openDemo();
    else if (!words.isEmpty())
        window.recovery().mention();
    window.showToFit();
    if (words.isEmpty() && !opened) // After the first frame, which is the demo's.
        QTimer::singleShot(300, &window, [&window] { window.tour().offer(); });
    // Loading Qt's image plugins would hold up the first frame.
    QTimer::singleShot(
        300, [] { QApplication::setWindowIcon(QIcon(QStringLiteral(":/desktop/icon.ico"))); });
    return static_cast<Exit>(QApplication::exec());
}

Exit dispatch(int &argc, char **argv)
{
    const QString first = argc > 1 ? QString::fromLocal8Bit(argv[1]) : QString();
    if (first == u"--help" || first == u"-h" || first == u"help" || first == u"/?"
        || first == u"-?") {
        printResult(programHelp());
        return Exit::Ran;
    }
    if (first == u"--version" || first == u"-v") {
        printResult(QStringLiteral("queuescope %1\n").arg(QCoreApplication::applicationVersion()));
        return Exit::Ran;
    }
    for (const Subcommand &subcommand : subcommands()) {
        if (subcommand.name == first)
            return runWithoutDisplay(subcommand, argc, argv);
    }
    return runWindow(argc, argv);
}

} // namespace
} // namespace qs

int main(int argc, char **argv)
{
    qs::platform::prepareStandardStreams();
    QCoreApplication::setOrganizationName(QStringLiteral("queuescope"));
    QCoreApplication::setApplicationName(QStringLiteral("queuescope"));
    QCoreApplication::setApplicationVersion(QStringLiteral(QUEUESCOPE_VERSION));
    // A request that fails is reported already, with its file.
    QLoggingCategory::setFilterRules(QStringLiteral("qt.network.http2.warning=false"));
    try {
        return static_cast<int>(qs::dispatch(argc, argv));
    } catch (const qs::InputError &error) {
        qs::printNote(QLatin1String("queuescope: ") + error.message());
    } catch (const std::bad_alloc &) {
        qs::printNote(qs::Tr::tr("queuescope: there is not enough memory for this"));
    }
    return static_cast<int>(qs::Exit::BadInput);
}
