#include "course_progress.h"

#include "field_json.h"
#include "files.h"
#include "scenario_reader.h"

#include <QDir>
#include <QLockFile>

namespace qs {
namespace {

constexpr int kProgressVersion = 1;
constexpr int kLastSavedPage = 1000;
constexpr std::int64_t kMaxProgressBytes = 1 << 20;

constexpr std::array<const char *, 3> kHelpNames{"none", "hints", "solution"};

CourseProgress::Standing readStanding(const Json &json)
{
    const bool passed =
        std::get<bool>(readValue(requiredMember(json, {}, "passed"), {FieldType::Flag}));
    if (!json.contains("help"))
        return {passed, passed ? Help::Unknown : Help::None};
    FieldRange names{FieldType::Choice};
    for (const char *name : kHelpNames)
        names.choices.push_back({name});
    const auto name = std::get<std::string>(readValue(json["help"], names));
    return {passed, static_cast<Help>(std::ranges::find(kHelpNames, name) - kHelpNames.begin())};
}

Json standingToJson(const CourseProgress::Standing &standing)
{
    Json json{{"passed", standing.passed}};
    if (standing.help != Help::Unknown)
        json["help"] = kHelpNames.at(static_cast<std::size_t>(standing.help));
    return json;
}

const Json &requireObjectAt(const Json &json, const char *key)
{
    if (!json[key].is_object())
        throw InputError(QLatin1String(key), Tr::tr("must be an object, in { }"));
    return json[key];
}

std::map<int, QString> readPredictions(const Json &json)
{
    std::map<int, QString> predictions;
    for (const auto &entry : json.items()) {
        bool isNumber = false;
        const int page = QString::fromStdString(entry.key()).toInt(&isNumber);
        if (!isNumber || !entry.value().is_string())
            throw InputError(childPlace(QStringLiteral("predictions"), entry.key()),
                             Tr::tr("must be a page's number, with the text of an option"));
        predictions[page] = QString::fromStdString(entry.value());
    }
    return predictions;
}

CourseProgress::Mark readMark(const Json &json, const QString &place)
{
    checkKeys(json, place, {"page", "passed", "help", "code", "predictions", "settings"});
    return within(place, [&] {
        const FieldValue page = readValue(requiredMember(json, {}, "page"),
                                          {FieldType::Count, Unit::None, 0, kLastSavedPage});
        CourseProgress::Mark mark{static_cast<int>(std::get<double>(page)), readStanding(json)};
        if (json.contains("code")) {
            checkKeys(json["code"], QStringLiteral("code"), {"passed", "help"});
            mark.code = readStanding(json["code"]);
        }
        if (json.contains("predictions"))
            mark.predictions = readPredictions(requireObjectAt(json, "predictions"));
        if (json.contains("settings"))
            mark.passedWith = requireObjectAt(json, "settings");
        return mark;
    });
}

} // namespace

QString CourseProgress::defaultPath()
{
    return dataFolder() + QLatin1String("/progress.json");
}

void CourseProgress::load()
{
    if (!QFileInfo::exists(m_path)) {
        m_marks.clear();
        return;
    }
    m_unreadable = true;
    within(m_path, [this] {
        QFile file;
        openForReading(file, m_path);
        const Json json = parseJson(readText(file, kMaxProgressBytes));
        checkVersion(json, kProgressVersion);
        checkKeys(json, {}, {"version", "lessons"});
        const Json lessons = requiredMember(json, {}, "lessons");
        m_marks.clear();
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

void CourseProgress::update(const QString &lesson, const std::function<void(Mark &)> &change)
{
    change(m_marks[lesson]);
    if (m_unreadable)
        return;
    whileLocked([&] {
        load();
        change(m_marks[lesson]);
        save();
    });
}

void CourseProgress::reset()
{
    m_marks.clear();
    m_unreadable = false;
    whileLocked([this] { save(); });
}

void CourseProgress::whileLocked(const std::function<void()> &work) const
{
    constexpr int kPatienceMs = 2000;
    QDir().mkpath(QFileInfo(m_path).path());
    QLockFile lock(m_path + QLatin1String(".lock"));
    if (!lock.tryLock(kPatienceMs) && lock.error() == QLockFile::LockFailedError)
        throw InputError(m_path,
                         Tr::tr("another window has it locked, so this progress is not saved"));
    work();
}

void CourseProgress::save() const
{
    Json lessons = Json::object();
    for (const auto &[id, mark] : m_marks) {
        Json &entry = lessons[id.toStdString()] = {{"page", mark.page}};
        entry.update(standingToJson(mark.settings));
        if (mark.code.passed || mark.code.help != Help::None)
            entry["code"] = standingToJson(mark.code);
        for (const auto &[page, option] : mark.predictions)
            entry["predictions"][std::to_string(page)] = option.toStdString();
        if (!mark.passedWith.empty())
            entry["settings"] = mark.passedWith;
    }
    saveFile(m_path, [&](QIODevice &file) {
        put(file, dumpJson({{"version", kProgressVersion}, {"lessons", lessons}}, 2) + '\n');
    });
}

LessonStanding standingOf(const CourseProgress::Mark &mark, bool hasCodingExercise,
                          bool hasSettingsExercise)
{
    const bool lacksCode = hasCodingExercise && !mark.code.passed;
    const auto took = [&](Help help) {
        return mark.settings.help == help || mark.code.help == help;
    };
    if (took(Help::Solution))
        return {false, Tr::tr("solution shown")};
    // A lesson that was passed before it had a coding exercise stays passed.
    if (took(Help::Unknown))
        return {true, lacksCode ? Tr::tr("passed, code to write") : Tr::tr("passed")};
    if (hasSettingsExercise ? mark.settings.passed && !lacksCode : mark.code.passed)
        return {true, took(Help::Hints) ? Tr::tr("solved with hints") : Tr::tr("solved")};
    return {false, mark.settings.passed                         ? Tr::tr("code to write")
                   : mark.code.passed                           ? Tr::tr("settings to find")
                   : mark.page > 0 || !mark.predictions.empty() ? Tr::tr("begun")
                                                                : QString()};
}

} // namespace qs
