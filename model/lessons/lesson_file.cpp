#include "lesson_file.h"

#include "encoded_json.h"
#include "files.h"
#include "lesson_node.h"

#include <QDir>

namespace qs {
namespace {

constexpr std::int64_t kMaxLessonBytes = 1 << 20;
constexpr auto kHiddenKey = "hidden";

std::string textOfLessonFile(const QString &path)
{
    QFile file;
    openForReading(file, path);
    return readText(file, kMaxLessonBytes);
}

// A lesson from someone else must not bring any other file of the user's into a handout.
Json linesOfProgram(const QDir &folder, const QString &name, const LessonLanguage &language)
{
    if (QDir::isAbsolutePath(name) || QDir::fromNativeSeparators(name).split(u'/').contains(u"..")
        || !name.endsWith(QLatin1String(language.ending))) {
        throw InputError(Tr::tr("must be a list of lines, or the name of a %1 file in the lesson's "
                                "folder or below it")
                             .arg(QLatin1String(language.ending)));
    }
    QString text = QString::fromStdString(
        within(name, [&] { return textOfLessonFile(folder.filePath(name)); }));
    text.remove(u'\r');
    if (text.endsWith(u'\n'))
        text.chop(1);
    Json lines = Json::array();
    for (const QString &line : text.split(u'\n'))
        lines.push_back(line.toStdString());
    return lines;
}

void readProgramsIn(Json &lesson, const QDir &folder)
{
    for (const std::string part : {"start", "solution", "caller"}) {
        if (!lesson.contains("code") || !lesson["code"].contains(part))
            continue;
        Json &programs = lesson["code"][part];
        for (const LessonLanguage &language : kLessonLanguages) {
            if (!programs.contains(language.key) || !programs[language.key].is_string())
                continue;
            const QString name = QString::fromStdString(programs[language.key]);
            programs[language.key] =
                within(QString::fromStdString("code." + part + '.' + language.key),
                       [&] { return linesOfProgram(folder, name, language); });
        }
    }
}

LessonEntry entryOfLesson(const QString &path)
{
    const Json json = parseJson(textOfLessonFile(path));
    const LessonNode root{json, {}};
    LessonEntry entry{root["id"].text(), root["title"].text(), path};
    for (const LessonLanguage &language : kLessonLanguages) {
        if (root.has("code") && root["code"].has("check")
            && root["code"]["start"].has(language.key))
            entry.languages << QLatin1String(language.key);
    }
    return entry;
}

} // namespace

const std::vector<LessonEntry> &course()
{
    static const std::vector<LessonEntry> entries = [] {
        std::vector<LessonEntry> found;
        for (const QFileInfo &file :
             QDir(QStringLiteral(":/lessons")).entryInfoList(QDir::Files, QDir::Name))
            found.push_back(entryOfLesson(file.filePath()));
        return found;
    }();
    return entries;
}

Json loadLessonJson(const QString &source)
{
    return within(source, [&] {
        const auto builtIn = std::ranges::find(course(), source.toLower(), &LessonEntry::id);
        if (builtIn == course().end() && !source.contains(u'.') && !QFileInfo::exists(source))
            throw InputError(Tr::tr(
                "there is no such lesson or file; \"queuescope lesson list\" gives the ids"));
        const QString path = builtIn != course().end() ? builtIn->path : source;
        Json lesson = parseJson(textOfLessonFile(path));
        for (const char *page : {"code", "exercise"}) {
            if (lesson.contains(page))
                within(QLatin1String(page), [&] { decodeMembers(lesson[page], kHiddenKey); });
        }
        readProgramsIn(lesson, QFileInfo(path).dir());
        return lesson;
    });
}

Lesson loadLesson(const QString &source)
{
    return within(source, [json = loadLessonJson(source)] { return readLesson(json); });
}

Json withoutSolutions(Json lesson)
{
    for (const char *part : {"code", "exercise"}) {
        if (!lesson.contains(part))
            continue;
        lesson[part].erase("solution");
        if (lesson[part].contains("variants")) {
            for (Json &variant : lesson[part]["variants"])
                variant.erase("solution");
        }
    }
    return lesson;
}

Json handoutOf(Json lesson)
{
    lesson = withoutSolutions(std::move(lesson));
    bool showsScenario = std::ranges::any_of(
        lesson["steps"], [](const Json &step) { return !step.contains("scenario"); });
    bool hidesAny = false;
    for (const char *key : {"code", "exercise"}) {
        if (!lesson.contains(key))
            continue;
        Json &page = lesson[key];
        if (page.value("hide_server", Json()) != true) {
            showsScenario = showsScenario || (page.contains("text") && !page.contains("scenario"));
            continue;
        }
        if (!page.contains("scenario") && lesson.contains("scenario"))
            page["scenario"] = lesson["scenario"];
        encodeMembers(page, kHiddenKey, {"scenario", "set", "variants"});
        hidesAny = true;
    }
    if (hidesAny && !showsScenario)
        lesson.erase("scenario");
    return lesson;
}

void saveLesson(const QString &path, const Json &lesson)
{
    const std::string text = dumpJson(lesson, 2) + '\n';
    if (std::ssize(text) > kMaxLessonBytes)
        throw InputError(path, Tr::tr("a lesson may have at most 1 MiB; use smaller scenarios"));
    saveFile(path, [&](QIODevice &file) { put(file, text); });
}

} // namespace qs
