#include "student_names.h"

#include "file_format.h"

#include <QDir>
#include <QRegularExpression>

namespace qs {

QString studentNamedByMoodle(const QString &path)
{
    static const QRegularExpression part(QStringLiteral(R"(([^/]+?)_\d+_assignsubmission_)"));
    return part.match(path).captured(1).trimmed();
}

QString plainStemOf(const QString &fileName)
{
    static const QRegularExpression tail(
        QStringLiteral(R"((?<=.)(\.([mc]?js|py|json|txt|zip)| ?\(\d+\)|( -)? copy( \d+)?)+\z)"),
        QRegularExpression::CaseInsensitiveOption);
    const bool hasOtherEnding = !fileName.contains(tail) && hasEndingOfAFormat(fileName);
    return (hasOtherEnding ? QFileInfo(fileName).completeBaseName() : fileName)
        .normalized(QString::NormalizationForm_C)
        .remove(tail)
        .trimmed();
}

QStringList studentsNamedBy(const QString &path, const QString &lessonId, bool hasOwnFolder)
{
    // Moodle knows who has handed a file in, whatever the file calls itself.
    if (const QString student = studentNamedByMoodle(path); !student.isEmpty())
        return {student.normalized(QString::NormalizationForm_C)};

    static const QStringList namesOfNobody =
        QStringLiteral("answer app exercise homework index limiter main mine settings solution "
                       "start submission")
            .split(u' ');
    const QFileInfo file(path);
    const QString stem = plainStemOf(file.fileName());
    QStringList students = QStringList{stem, file.completeBaseName()}
                           + stem.split(QLatin1String(" - "), Qt::SkipEmptyParts);
    const bool namesNobody = namesOfNobody.contains(stem.toLower()) || stem.toLower() == lessonId;
    students.insert(hasOwnFolder && namesNobody ? 0 : students.size(),
                    file.absoluteDir().dirName());
    students.removeAll(QString());
    students.removeDuplicates();
    return students;
}

} // namespace qs
