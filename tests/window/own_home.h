#pragma once

#include <QCoreApplication>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace qs::test {

/// While it lives, the user's own settings and progress are neither read nor changed.
class OwnHome
{
public:
    OwnHome()
    {
        QCoreApplication::setOrganizationName(QStringLiteral("queuescope-tests"));
        qputenv("XDG_CONFIG_HOME", m_folder.path().toLocal8Bit());
        qputenv("XDG_DATA_HOME", m_folder.path().toLocal8Bit());
        const QString data = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
        QStandardPaths::setTestModeEnabled(data != m_folder.path());
    }

private:
    QTemporaryDir m_folder;
};

} // namespace qs::test
