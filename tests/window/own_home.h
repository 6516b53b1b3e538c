#pragma once

#include <QCoreApplication>
#include <QSettings>
#include <QTemporaryDir>

namespace qs::test {

/// While it lives, the user's own settings and progress are neither read nor changed.
class OwnHome
{
public:
    OwnHome()
    {
        QCoreApplication::setOrganizationName(QStringLiteral("queuescope-tests"));
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
        qputenv("XDG_CONFIG_HOME", m_folder.path().toLocal8Bit());
        qputenv("XDG_DATA_HOME", m_folder.path().toLocal8Bit());
    }

private:
    QTemporaryDir m_folder;
};

} // namespace qs::test
