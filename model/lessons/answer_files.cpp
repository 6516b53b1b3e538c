#include "answer_files.h"

#include "file_format.h"
#include "file_system.h"
#include "files.h"
#include "format.h"
#include "native_paths.h"
#include "program_language.h"
#include "submissions.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <set>

namespace qs {
namespace {

namespace fs = std::filesystem;

QRegularExpression patternOf(const char *text)
{
    return QRegularExpression(QLatin1String(text),
                              QRegularExpression::CaseInsensitiveOption
                                  | QRegularExpression::DotMatchesEverythingOption);
}

/// What an operating system, an editor or a package manager makes, and no student hands in.
bool isClutter(const fs::path &path)
{
    static const QRegularExpression name = patternOf(
        R"(\A(\.[^.].*|~\$.*|.*(~|\.pyc|\.bak|\.swp|:Zone\.Identifier)|Thumbs\.db|desktop\.ini|Icon\r)"
        R"(|__MACOSX|__pycache__|node_modules|(package(-lock)?|[jt]sconfig)\.json)"
        R"(|.*\.lock|.*\.config\.[mc]?js|requirements\.txt|pyproject\.toml|(README|LICENSE)(\..*)?)\z)");
    std::error_code error;
    return (shownPath(path.filename()).contains(name) && path.extension() != ".icloud")
           || (path.filename() == "__init__.py" && fs::is_empty(path, error))
           || fs::exists(path / "pyvenv.cfg", error);
}

/// A lesson, or a table of marks.
bool isTeachersFile(const QString &start)
{
    static const QRegularExpression own =
        patternOf(R"(\A(file,passed,detail,|\s*\{(?=.*"steps"\s*:).*"scenario"\s*:\s*\{))");
    return start.contains(own);
}

AnswerFile identifyAnswer(const fs::path &path, const QString &start)
{
    static const QRegularExpression settings = patternOf(R"(\A\s*\{.*"jobs"\s*:)");
    static const QRegularExpression archive = patternOf(R"(\.(zip|7z|rar|tar|tgz|gz|bz2|xz)\z)");
    const QString name = withoutAddedTxt(shownPath(path.filename()));
    if (path.extension() == ".icloud")
        return {.path = path,
                .problem = Tr::tr("stands for a file that iCloud has not downloaded")};
    if (const std::optional<Language> language = languageOfName(name))
        return {path, language};
    if (name.endsWith(u".json", Qt::CaseInsensitive) || start.contains(settings))
        return {path};
    // In `kim.m`, what looks like an ending is part of a student's name.
    const bool mayBeProgram =
        !hasEndingOfAFormat(name) || (start.contains(u"QUEUESCOPE_URL") && !name.endsWith(u".md"));
    if (const auto language = languageOfText(start.toStdString()); language && mayBeProgram)
        return {path, language};
    if (name.contains(archive)) {
        return {.path = path,
                .problem = Tr::tr("is a .%1 archive; unpack it, and mark what is in it")
                               .arg(QFileInfo(name).suffix().toLower())};
    }
    return {.path = path,
            .problem = Tr::tr("is neither JavaScript, Python nor the exercise's settings")};
}

class AnswerCollector
{
public:
    explicit AnswerCollector(QString marks) : m_marks(std::move(marks)) {}

    /// What is named alone is meant, whatever it is. Among many, a shell's `*` may have named it.
    void addNamed(const fs::path &path, bool isAlone)
    {
        std::error_code error;
        if (!isAlone && fs::exists(path, error) && isClutter(path))
            m_clutter << shownPath(path);
        else if (fs::is_directory(path, error))
            addFolder(path, m_list.answers.size());
        else if (!fs::exists(path, error) && path != "-")
            m_list.answers.push_back(
                {.path = path, .problem = Tr::tr("there is no such file or folder")});
        else if (!fs::is_regular_file(path, error))
            m_list.answers.push_back({path}); // Settings, through a pipe.
        else if (isAlone)
            m_list.answers.push_back(identifyAnswer(path, readStartOfFile(path)));
        else
            addFile(path);
    }

    AnswerList finish(const QString &lessonId)
    {
        groupSubmissions(m_list, lessonId);
        if (!m_clutter.isEmpty()) {
            constexpr qsizetype kMaxNamed = 8;
            QStringList named = m_clutter.mid(0, kMaxNamed);
            if (m_clutter.size() > kMaxNamed)
                named << Tr::tr("and %1 more").arg(formatCount(m_clutter.size() - kMaxNamed));
            m_list.notes << Tr::tr("These are not answers, so they have no rows: %1.")
                                .arg(named.join(Tr::tr(", ")));
        }
        return std::move(m_list);
    }

private:
    void addFolder(const fs::path &folder, std::size_t countBefore)
    {
        std::error_code error;
        std::vector<fs::path> entries = platform::entriesOf(folder, error);
        if (error) {
            throw InputError(shownPath(folder), Tr::tr("cannot be read: %1").arg(causeOf(error)));
        }
        if (!m_seen.insert(platform::realPath(folder, error)).second)
            return;
        // It may be that of a student who has handed nothing in.
        if (std::ranges::all_of(entries, isClutter))
            m_list.answers.push_back({.path = folder, .problem = Tr::tr("has no answer in it")});
        std::ranges::sort(entries);
        for (const fs::path &path : entries) {
            const fs::file_type type = platform::typeOf(path, error);
            if (isClutter(path))
                m_clutter << shownPath(path);
            else if (type == fs::file_type::directory && !platform::isLink(path))
                addFolder(path, countBefore);
            else if (type == fs::file_type::regular)
                addFile(path);
            else
                m_list.answers.push_back(
                    {.path = path, .problem = Tr::tr("is a link to a folder, or no plain file")});
            if (m_list.answers.size() - countBefore > kMaxAnswers) {
                throw InputError(
                    Tr::tr("a folder may have at most %1 answers").arg(formatCount(kMaxAnswers)));
            }
        }
    }

    void addFile(const fs::path &path)
    {
        if (!m_seen.insert(fullPathOf(path)).second)
            return;
        const QString start = readStartOfFile(path);
        AnswerFile answer = identifyAnswer(path, start);
        if (isTeachersFile(start)
            || (!answer.problem.isEmpty() && isSameFile(shownPath(path), m_marks)))
            m_clutter << shownPath(path);
        else
            m_list.answers.push_back(std::move(answer));
    }

    QString m_marks;
    AnswerList m_list;
    QStringList m_clutter;
    std::set<fs::path> m_seen;
};

} // namespace

bool AnswerFile::owns(const fs::path &other) const
{
    return !ownFolder.empty() && isAtOrBelow(other, ownFolder);
}

bool AnswerList::reads(const QString &path) const
{
    const auto isIt = [&](const fs::path &other) { return isSameFile(path, shownPath(other)); };
    return QFileInfo::exists(path) && std::ranges::any_of(answers, [&](const AnswerFile &answer) {
               return isIt(answer.path) || std::ranges::any_of(answer.imports, isIt);
           });
}

AnswerList listAnswers(const QStringList &filesAndFolders, const QString &lessonId,
                       const QString &marks)
{
    AnswerCollector collector(marks);
    const std::vector<fs::path> paths = nativePathsOf(filesAndFolders);
    for (const fs::path &path : paths)
        collector.addNamed(path, paths.size() == 1);
    AnswerList list = collector.finish(lessonId);
    if (list.answers.empty())
        throw InputError(filesAndFolders.first(),
                         (QStringList{Tr::tr("has no answers.")} + list.notes).join(u' '));
    return list;
}

Program loadAnswerProgram(const AnswerFile &answer)
{
    return within(shownPath(answer.path), [&] {
        return Program{nameWithEnding(shownPath(answer.path.filename()), answer.language.value()),
                       readTextFile(answer.path, kMaxProgramBytes),
                       platform::bytesOf(fullPathOf(answer.path)), 1};
    });
}

} // namespace qs
