#include "arguments.h"

#include "handle_windows.h"

#include <QDir>
#include <QRegularExpression>

#include <span>

#include <shellapi.h>

namespace qs::platform {
namespace {

QStringList wordsOfLine(const QString &line)
{
    int count = 0;
    wchar_t **found = CommandLineToArgvW(line.toStdWString().c_str(), &count);
    QStringList words;
    for (const wchar_t *word : std::span(found, count))
        words << QString::fromWCharArray(word);
    LocalFree(found);
    return words;
}

bool hasWildcard(const QString &text)
{
    return text.contains(u'*') || text.contains(u'?');
}

/// As a POSIX shell would match them, but in any letter case, and with `[` as itself.
QStringList pathsMatching(const QString &pattern)
{
    if (!hasWildcard(pattern))
        return QFileInfo::exists(pattern) ? QStringList(pattern) : QStringList();
    const qsizetype slash = pattern.lastIndexOf(u'/');
    QString name = pattern.mid(slash + 1);
    name.replace(u'[', QLatin1String("[[]"));
    const QString start = pattern.left(slash + 1);
    QStringList folders{start};
    if (hasWildcard(start)) {
        folders = pathsMatching(start.chopped(1));
        for (QString &folder : folders)
            folder += u'/';
    }
    QStringList paths;
    for (const QString &folder : folders) {
        if (name.isEmpty() && QFileInfo(folder).isDir())
            paths << folder;
        for (const QString &entry : QDir(folder).entryList(
                 {name}, QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name | QDir::IgnoreCase)) {
            if (!entry.startsWith(u'.') || name.startsWith(u'.'))
                paths << folder + entry;
        }
    }
    return paths;
}

} // namespace

// By Windows' rule, the backslash in "D:\My photos\" escapes the quote, and the argument takes in
// all that follows. But no name has a quote, and PowerShell itself completes a folder so.
QStringList commandArguments()
{
    static const QRegularExpression folderAndQuote(
        QStringLiteral(R"re(\A([^"]*[^" ])"(?: |\z))re"));
    QString line = QString::fromWCharArray(GetCommandLineW());
    QStringList words = wordsOfLine(line);
    for (qsizetype index = 1; index < words.size(); ++index) {
        const QString folder = folderAndQuote.match(words[index]).captured(1);
        if (QFileInfo(folder).isDir() || folder.contains(QLatin1String(":\\")))
            words = wordsOfLine(line.replace(u'"' + folder + QLatin1String(R"(\")"),
                                             u'"' + folder + QLatin1String(R"(\\")")));
    }
    return words;
}

QStringList expandWildcards(const QString &argument)
{
    const QStringList paths =
        hasWildcard(argument) ? pathsMatching(QDir::fromNativeSeparators(argument)) : QStringList();
    return paths.isEmpty() ? QStringList(argument) : paths;
}

} // namespace qs::platform
