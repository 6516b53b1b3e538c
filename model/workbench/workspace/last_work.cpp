#include "last_work.h"

#include "lesson_file.h"

#include <QFileInfo>
#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kLastSourceKey("continue/source");
constexpr QLatin1String kLastTitleKey("continue/title");
constexpr QLatin1String kLastIsLessonKey("continue/isLesson");

bool isOfCourse(const QString &source)
{
    return std::ranges::count(course(), source, &LessonEntry::id) > 0;
}

void rememberWork(const LastWork &work)
{
    QSettings settings;
    settings.setValue(kLastSourceKey, work.source);
    settings.setValue(kLastTitleKey, work.title);
    settings.setValue(kLastIsLessonKey, work.kind == LastWork::Kind::Lesson);
}

} // namespace

void rememberLesson(const QString &source, const QString &title)
{
    rememberWork({LastWork::Kind::Lesson,
                  isOfCourse(source) ? source : QFileInfo(source).absoluteFilePath(), title});
}

void rememberFile(const QString &path)
{
    const QFileInfo file(path);
    rememberWork({LastWork::Kind::File, file.absoluteFilePath(), file.fileName()});
}

std::optional<LastWork> lastWork()
{
    const QSettings settings;
    const bool isLesson = settings.value(kLastIsLessonKey).toBool();
    const QString source = settings.value(kLastSourceKey).toString();
    if (!(isLesson && isOfCourse(source)) && !QFileInfo(source).isFile())
        return std::nullopt;
    return LastWork{isLesson ? LastWork::Kind::Lesson : LastWork::Kind::File, source,
                    settings.value(kLastTitleKey).toString()};
}

} // namespace qs
