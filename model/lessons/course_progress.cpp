#include "course_progress.h"

#include "field_json.h"
#include "files.h"
#include "scenario_reader.h"

#include <QDir>
#include <QStandardPaths>

namespace qs {
namespace {

constexpr int kProgressVersion = 1;
constexpr std::int64_t kMaxProgressBytes = 1 << 20;

CourseProgress::Mark readMark(const Json &json, const QString &place)
{
    checkKeys(json, place, {"page", "passed"});
    return within(place, [&] {
        const FieldValue page =
            readValue(requiredMember(json, {}, "page"), {FieldType::Count, Unit::None, 0, 1000});
        const FieldValue passed = readValue(requiredMember(json, {}, "passed"), {FieldType::Flag});
        return CourseProgress::Mark{static_cast<int>(std::get<double>(page)),
                                    std::get<bool>(passed)};
    });
}

} // namespace

QString CourseProgress::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
           + QLatin1String("/queuescope/progress.json");
}

void CourseProgress::load()
{
    if (!QFileInfo::exists(m_path))
        return;
    m_unreadable = true;
    within(m_path, [this] {
        QFile file;
        openForReading(file, m_path);
        const Json json = parseJson(readText(file, kMaxProgressBytes));
        checkVersion(json, kProgressVersion);
        checkKeys(json, {}, {"version", "lessons"});
        const Json lessons = requiredMember(json, {}, "lessons");
        for (const auto &entry : lessons.items())
            m_marks[QString::fromStdString(entry.key())] =
                readMark(entry.value(), childPlace(QStringLiteral("lessons"), entry.key()));
    });
    m_unreadable = false;
}

CourseProgress::Mark CourseProgress::markOf(const QString &lesson) const
{
    const auto found = m_marks.find(lesson);
    return found == m_marks.end() ? Mark() : found->second;
}

void CourseProgress::mark(const QString &lesson, Mark mark)
{
    m_marks[lesson] = mark;
    if (!m_unreadable)
        save();
}

void CourseProgress::reset()
{
    m_marks.clear();
    m_unreadable = false;
    save();
}

void CourseProgress::save() const
{
    Json lessons = Json::object();
    for (const auto &[id, mark] : m_marks)
        lessons[id.toStdString()] = {{"page", mark.page}, {"passed", mark.passed}};
    QDir().mkpath(QFileInfo(m_path).path());
    saveFile(m_path, [&](QIODevice &file) {
        put(file, dumpJson({{"version", kProgressVersion}, {"lessons", lessons}}, 2) + '\n');
    });
}

} // namespace qs
