#include "answer_files.h"

#include "file_format.h"
#include "files.h"
#include "format.h"
#include "native_paths.h"
#include "own_imports.h"
#include "program_language.h"
#include "student_names.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <map>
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
        R"(|__MACOSX|__pycache__|__init__\.py|node_modules|(package(-lock)?|[jt]sconfig)\.json)"
        R"(|.*\.lock|.*\.config\.[mc]?js|requirements\.txt|pyproject\.toml|(README|LICENSE)(\..*)?)\z)");
    std::error_code error;
    return shownPath(path.filename()).contains(name) || fs::exists(path / "pyvenv.cfg", error);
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

fs::path fullPathOf(const fs::path &path)
{
    std::error_code error;
    return fs::absolute(path, error).lexically_normal();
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
        else if (!fs::is_regular_file(path, error))
            m_list.answers.push_back({path, languageOfName(shownPath(path))}); // Reading tells.
        else if (isAlone)
            m_list.answers.push_back(identifyAnswer(path, readStartOfFile(path)));
        else
            addFile(path);
    }

    AnswerList finish()
    {
        findClassFolder();
        findImports();
        leaveOutAttachments();
        if (!m_clutter.isEmpty()) {
            constexpr qsizetype kMostNamed = 8;
            QStringList named = m_clutter.mid(0, kMostNamed);
            if (m_clutter.size() > kMostNamed)
                named << Tr::tr("and %1 more").arg(formatCount(m_clutter.size() - kMostNamed));
            m_list.notes
                << Tr::tr("Left out, as no student's work: %1.").arg(named.join(Tr::tr(", ")));
        }
        return std::move(m_list);
    }

private:
    void addFolder(const fs::path &folder, std::size_t countBefore)
    {
        std::vector<fs::path> entries;
        std::error_code error;
        for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
             entry.increment(error))
            entries.push_back(entry->path());
        if (error) {
            throw InputError(
                shownPath(folder),
                Tr::tr("cannot be read: %1").arg(QString::fromStdString(error.message())));
        }
        if (!m_seen.insert(fs::canonical(folder, error)).second)
            return;
        if (entries.empty())
            m_list.notes << Tr::tr("%1 is an empty folder.").arg(shownPath(folder));
        std::ranges::sort(entries);
        for (const fs::path &path : entries) {
            if (isClutter(path))
                m_clutter << shownPath(path);
            else if (fs::is_directory(path, error) && !fs::is_symlink(path, error))
                addFolder(path, countBefore);
            else if (fs::is_regular_file(path, error))
                addFile(path);
            else
                leaveOut(path, Tr::tr("it is no plain file or folder"));
            if (m_list.answers.size() - countBefore > kMostAnswers) {
                throw InputError(
                    Tr::tr("a folder may have at most %1 answers").arg(formatCount(kMostAnswers)));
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

    void leaveOut(const fs::path &path, const QString &reason)
    {
        m_list.notes << Tr::tr("%1 is left out: %2.").arg(shownPath(path), reason);
    }

    /// The innermost that holds every answer.
    void findClassFolder()
    {
        for (const AnswerFile &answer : m_list.answers) {
            const fs::path folder = fullPathOf(answer.path).parent_path();
            if (m_classFolder.empty())
                m_classFolder = folder;
            while (*folder.lexically_relative(m_classFolder).begin() == "..")
                m_classFolder = m_classFolder.parent_path();
        }
        for (AnswerFile &answer : m_list.answers) {
            const fs::path folder = fullPathOf(answer.path).parent_path();
            answer.hasOwnFolder =
                folder != m_classFolder || !studentNamedByMoodle(shownPath(folder)).isEmpty();
        }
    }

    // An answer gets the files that it imports, but never a classmate's answer.
    void findImports()
    {
        std::set<fs::path> classmates;
        for (const AnswerFile &answer : m_list.answers) {
            if (!answer.hasOwnFolder)
                classmates.insert(fullPathOf(answer.path));
        }
        for (AnswerFile &answer : m_list.answers) {
            if (!answer.language)
                continue;
            try {
                answer.imports = ownImportsOf(loadAnswerProgram(answer), [&](const fs::path &path) {
                    return classmates.contains(path);
                });
            } catch (const InputError &) {
                continue; // Its row will say why.
            }
            for (const fs::path &name : answer.imports)
                m_importers.try_emplace(fullPathOf(answer.path).parent_path() / name, answer.path);
        }
    }

    /// The same for all that one student has handed in.
    QString submissionOf(const AnswerFile &answer) const
    {
        const fs::path path = fullPathOf(answer.path);
        const QString student = studentNamedByMoodle(shownPath(path));
        return student.isEmpty()
                   ? plainStemOf(shownPath(*path.lexically_relative(m_classFolder).begin()))
                   : student;
    }

    // What cannot be marked keeps its row if the student has nothing else, so that nobody is
    // missed.
    void leaveOutAttachments()
    {
        std::set<QString> markable;
        for (const AnswerFile &answer : m_list.answers) {
            if (answer.problem.isEmpty())
                markable.insert(submissionOf(answer));
        }
        std::erase_if(m_list.answers, [&](const AnswerFile &answer) {
            const auto importer = m_importers.find(fullPathOf(answer.path));
            if (importer != m_importers.end() && importer->second != answer.path
                && !readStartOfFile(answer.path).contains(u"QUEUESCOPE_JOBS")) {
                m_list.notes << Tr::tr("%1 is taken as part of %2, which imports it.")
                                    .arg(shownPath(answer.path), shownPath(importer->second));
                return true;
            }
            if (answer.problem.isEmpty() || !markable.contains(submissionOf(answer)))
                return false;
            leaveOut(answer.path, Tr::tr("it is no answer, and lies beside one"));
            return true;
        });
    }

    QString m_marks;
    AnswerList m_list;
    QStringList m_clutter;
    std::set<fs::path> m_seen;
    fs::path m_classFolder;
    std::map<fs::path, fs::path> m_importers; ///< Of each file that an answer imports, the first.
};

} // namespace

bool AnswerList::reads(const QString &path) const
{
    return QFileInfo::exists(path) && std::ranges::any_of(answers, [&](const AnswerFile &answer) {
               const auto isImport = [&](const fs::path &name) {
                   return isSameFile(path, shownPath(answer.path.parent_path() / name));
               };
               return isSameFile(path, shownPath(answer.path))
                      || std::ranges::any_of(answer.imports, isImport);
           });
}

AnswerList listAnswers(const QStringList &filesAndFolders, const QString &marks)
{
    AnswerCollector collector(marks);
    for (const fs::path &path : nativePathsOf(filesAndFolders))
        collector.addNamed(path, filesAndFolders.size() == 1);
    AnswerList list = collector.finish();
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
                       fullPathOf(answer.path).string(), 1};
    });
}

} // namespace qs
