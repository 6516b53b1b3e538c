#include "console.h"
#include "main_window.h"
#include "subcommand.h"

#include <QGuiApplication>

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
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qInstallMessageHandler(printQtMessage);
    }
    const std::unique_ptr<QCoreApplication> application =
        subcommand.paints ? std::make_unique<QGuiApplication>(argc, argv)
                          : std::make_unique<QCoreApplication>(argc, argv);
    return execute(subcommand, QCoreApplication::arguments().mid(2));
}

Exit dispatch(int &argc, char **argv)
{
    const QString first = argc > 1 ? QString::fromLocal8Bit(argv[1]) : QString();
    if (first == u"--help" || first == u"-h" || first == u"help") {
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
    return static_cast<Exit>(runWindow(argc, argv));
}

} // namespace
} // namespace qs

int main(int argc, char **argv)
{
    QCoreApplication::setOrganizationName(QStringLiteral("queuescope"));
    QCoreApplication::setApplicationName(QStringLiteral("queuescope"));
    QCoreApplication::setApplicationVersion(QStringLiteral(QUEUESCOPE_VERSION));
    try {
        return static_cast<int>(qs::dispatch(argc, argv));
    } catch (const qs::InputError &error) {
        qs::printNote(QLatin1String("queuescope: ") + error.message());
    } catch (const std::bad_alloc &) {
        qs::printNote(qs::Tr::tr("queuescope: there is not enough memory for this"));
    }
    return static_cast<int>(qs::Exit::BadInput);
}
