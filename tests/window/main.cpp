#include "suite.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

int main(int argc, char **argv)
{
    // The user's own settings and progress are neither read nor changed.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toLocal8Bit());
    qputenv("XDG_DATA_HOME", home.path().toLocal8Bit());
    const QApplication application(argc, argv);
    QApplication::setOrganizationName(QStringLiteral("queuescope"));
    return qs::test::runSuites(QApplication::arguments());
}
