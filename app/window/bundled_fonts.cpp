#include "bundled_fonts.h"

#include <QCoreApplication>
#include <QDir>
#include <QFontDatabase>

namespace qs {

void addBundledFonts()
{
    const QDir folder(QCoreApplication::applicationDirPath() + QLatin1String("/fonts"));
    for (const QFileInfo &font : folder.entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(font.filePath());
}

} // namespace qs
