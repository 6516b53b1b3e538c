#include "student_names.h"

#include "file_format.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>

namespace qs {
namespace {

/// As it is, and as a teacher may have typed it.
QStringList spellingsOf(const QString &name)
{
    static const QRegularExpression accents(QStringLiteral(R"(\p{Mn})"));
    static const QRegularExpression camelCaseBreaks(QStringLiteral(R"((?<=\p{Ll})(?=\p{Lu}))"));
    const QString straight = QString(name).replace(u'’', u'\'');
    return {name, straight, QString(name).replace(u'\'', u'’'),
            straight.normalized(QString::NormalizationForm_D).remove(accents),
            QString(straight).replace(camelCaseBreaks, QStringLiteral(" "))};
}

/// Each run of up to five words, and that with its first word last, as for `King, Ada`.
QStringList namesWithin(const QString &text)
{
    constexpr qsizetype kMaxWords = 5;
    static const QRegularExpression gaps(QStringLiteral(R"([\s_.,+()\[\]-]+)"));
    const QStringList words =
        QUrl::fromPercentEncoding(text.toUtf8()).split(gaps, Qt::SkipEmptyParts);
    QStringList names;
    for (qsizetype count = std::min(kMaxWords, words.size()); count > 0; --count) {
        for (qsizetype first = 0; first + count <= words.size(); ++first) {
            const QStringList run = words.mid(first, count);
            names << run.join(u' ') << (run.mid(1) << run.first()).join(u' ');
        }
    }
    return names;
}

} // namespace

QString studentNamedByMoodle(const QString &path)
{
    static const QRegularExpression part(QStringLiteral(R"(([^/]+?)_\d+_assignsubmission_)"));
    return part.match(path).captured(1).trimmed().normalized(QString::NormalizationForm_C);
}

QString studentNamedByPlatform(const QString &path)
{
    static const QRegularExpression login(QStringLiteral(
        R"((?|_([^_/]+)_attempt_\d{4}-\d\d-\d\d|(?<![^/])([^_/\d]+)_(?:LATE_)?\d{3,}_\d{4,}_))"));
    const QString student = studentNamedByMoodle(path);
    return student.isEmpty() ? login.match(path).captured(1) : student;
}

QString plainStemOf(const QString &fileName)
{
    static const QRegularExpression tail(
        QStringLiteral(
            R"((?<=.)(\.([mc]?js|py|json|txt|zip)| ?\(\d+\)|\[\d+\]|( -)? copy( \d+)?)+\z)"),
        QRegularExpression::CaseInsensitiveOption);
    const bool hasOtherEnding = !fileName.contains(tail) && hasEndingOfAFormat(fileName);
    return (hasOtherEnding ? QFileInfo(fileName).completeBaseName() : fileName)
        .normalized(QString::NormalizationForm_C)
        .remove(tail)
        .trimmed();
}

bool namesNobody(const QString &stem, const QString &lessonId)
{
    static const QStringList common =
        QStringLiteral("answer app assignment code docs exercise homework images index lib limiter "
                       "main mine notes output report screenshot settings solution src start "
                       "submission test tests")
            .split(u' ');
    return common.contains(stem.toLower()) || stem.toLower() == lessonId;
}

QStringList studentsNamedBy(const QString &path, const QString &ownFolder, const QString &lessonId)
{
    // Moodle knows who has handed a file in, whatever the file calls itself.
    QStringList names{studentNamedByMoodle(path)};
    if (names.first().isEmpty()) {
        const QFileInfo file(path);
        const QString stem = plainStemOf(file.fileName());
        names = {studentNamedByPlatform(path),
                 namesNobody(stem, lessonId) ? ownFolder : QString(),
                 stem,
                 file.completeBaseName(),
                 ownFolder,
                 file.absoluteDir().dirName()};
        names << namesWithin(stem) << namesWithin(ownFolder);
    }
    QStringList students;
    for (const QString &name : names)
        students << spellingsOf(name);
    students.removeAll(QString());
    students.removeDuplicates();
    return students;
}

} // namespace qs
