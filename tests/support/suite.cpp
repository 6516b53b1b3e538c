#include "suite.h"

#include <QFileInfo>

#include <map>

namespace qs::test {
namespace {

std::map<QString, SuiteMaker> &suites()
{
    static std::map<QString, SuiteMaker> all;
    return all;
}

} // namespace

bool addSuite(const char *file, SuiteMaker make)
{
    const QString name = QFileInfo(QString::fromUtf8(file)).baseName().section(u'_', 1);
    return suites().emplace(name, std::move(make)).second;
}

int runSuites(QStringList arguments)
{
    if (arguments.size() > 1 && !arguments[1].startsWith(u'-')) {
        const auto suite = suites().find(arguments.takeAt(1));
        if (suite == suites().end()) {
            qCritical("there is no such suite");
            return 2;
        }
        return QTest::qExec(suite->second().get(), arguments);
    }
    int failures = 0;
    for (const auto &[name, make] : suites())
        failures += QTest::qExec(make().get(), arguments);
    return failures > 0 ? 1 : 0;
}

} // namespace qs::test
