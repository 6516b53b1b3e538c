#include "submissions.h"

#include "input_error.h"
#include "native_paths.h"
#include "own_imports.h"
#include "student_names.h"
#include "student_numbers.h"

#include <map>
#include <set>

namespace qs {
namespace {

namespace fs = std::filesystem;

/// A whole answer works through the jobs, which a module that it imports seldom does.
bool isWholeAnswer(const fs::path &path)
{
    return readStartOfFile(path).contains(u"QUEUESCOPE_JOBS");
}

QString stemOfPath(const fs::path &path)
{
    return plainStemOf(shownPath(path.filename())).toLower();
}

class SubmissionGrouper
{
public:
    SubmissionGrouper(AnswerList &list, QString lessonId)
        : m_list(list), m_lessonId(std::move(lessonId))
    {}

    void run()
    {
        findOwnFolders();
        findImports();
        leaveOut([this](const AnswerFile &file) { return reasonItIsAPart(file); });
        for (const AnswerFile &answer : m_list.answers) {
            if (answer.problem.isEmpty())
                noteAnswer(answer);
        }
        leaveOut([this](const AnswerFile &file) {
            return !file.problem.isEmpty() && liesBesideAnAnswer(file)
                       ? Tr::tr("it is not an answer, and the same student handed one in")
                       : QString();
        });
    }

private:
    void findOwnFolders()
    {
        for (const AnswerFile &answer : m_list.answers) {
            const fs::path path = fullPathOf(answer.path);
            m_paths.insert(path);
            if (m_classFolder.empty())
                m_classFolder = path.parent_path();
            while (!isAtOrBelow(path.parent_path(), m_classFolder)) {
                if (!m_classFolder.has_relative_path()) {
                    throw InputError(shownPath(answer.path),
                                     Tr::tr("is on another drive than the answers before it. Put "
                                            "them in one folder, or mark each drive by itself."));
                }
                m_classFolder = m_classFolder.parent_path();
            }
        }
        for (AnswerFile &answer : m_list.answers) {
            fs::path folder = fullPathOf(answer.path).parent_path();
            while (folder != m_classFolder && namesNobody(stemOfPath(folder), m_lessonId))
                folder = folder.parent_path();
            if (folder != m_classFolder || !studentNamedByMoodle(shownPath(folder)).isEmpty())
                answer.ownFolder = folder;
        }
    }

    // An answer gets the files that it needs, but never a classmate's answer.
    void findImports()
    {
        for (AnswerFile &answer : m_list.answers) {
            if (!answer.language)
                continue;
            const auto isClassmates = [&](const fs::path &path) {
                return m_paths.contains(path) && !answer.owns(path) && isWholeAnswer(path);
            };
            try {
                answer.imports =
                    ownImportsOf(loadAnswerProgram(answer), {answer.ownFolder, isClassmates});
            } catch (const InputError &) {
                continue; // Its row will say why.
            }
            for (const fs::path &path : answer.imports)
                m_importers.try_emplace(path, answer.path);
        }
    }

    QString reasonItIsAPart(const AnswerFile &file) const
    {
        const fs::path path = fullPathOf(file.path);
        const auto importer = m_importers.find(path);
        const bool isAmongStudents = path.parent_path() == m_classFolder && file.ownFolder.empty();
        if (importer == m_importers.end() || isAmongStudents || isWholeAnswer(path))
            return {};
        return Tr::tr("it is part of %1").arg(shownPath(importer->second));
    }

    void noteAnswer(const AnswerFile &answer)
    {
        const fs::path path = fullPathOf(answer.path);
        m_students.insert(studentNamedByPlatform(shownPath(path)));
        m_stems.emplace(path.parent_path(), stemOfPath(path));
        if (answer.ownFolder.empty())
            return;
        m_stems.emplace(answer.ownFolder.parent_path(), stemOfPath(answer.ownFolder));
        m_foldersWithAnswers.insert(answer.ownFolder);
        // A folder of files that are named after their students is a group's.
        if (namesNobody(stemOfPath(path), m_lessonId)
            || stemOfPath(path) == stemOfPath(answer.ownFolder))
            m_foldersOfOneStudent.insert(answer.ownFolder);
    }

    // In doubt it is another student's, and keeps its row, so that nobody is missed.
    bool liesBesideAnAnswer(const AnswerFile &file) const
    {
        const fs::path path = fullPathOf(file.path);
        if (const QString student = studentNamedByPlatform(shownPath(path)); !student.isEmpty())
            return m_students.contains(student);
        if (m_stems.contains({path.parent_path(), stemOfPath(path)})
            || (namesNobody(stemOfPath(path), m_lessonId)
                && m_foldersWithAnswers.contains(file.ownFolder)))
            return true;
        for (fs::path folder = path.parent_path(); folder != m_classFolder;
             folder = folder.parent_path()) {
            if (m_foldersOfOneStudent.contains(folder))
                return true;
        }
        return false;
    }

    void leaveOut(const std::function<QString(const AnswerFile &)> &reasonFor)
    {
        std::erase_if(m_list.answers, [&](const AnswerFile &file) {
            const QString reason = reasonFor(file);
            if (!reason.isEmpty())
                m_list.notes << Tr::tr("%1 has no row: %2.").arg(shownPath(file.path), reason);
            return !reason.isEmpty();
        });
    }

    AnswerList &m_list;
    QString m_lessonId;
    fs::path m_classFolder; ///< The innermost that holds every file.
    std::set<fs::path> m_paths;
    std::map<fs::path, fs::path> m_importers; ///< Of each file that an answer needs, the first.
    // Of the answers that can be marked:
    std::set<QString> m_students;
    std::set<std::pair<fs::path, QString>> m_stems; ///< Each in its folder.
    std::set<fs::path> m_foldersWithAnswers;
    std::set<fs::path> m_foldersOfOneStudent;
};

} // namespace

void groupSubmissions(AnswerList &list, const QString &lessonId)
{
    SubmissionGrouper(list, lessonId).run();
}

void readStudentsFromNames(std::vector<AnswerFile> &answers, const QString &lessonId)
{
    // A file's own name is the student's to choose, but a platform's name or a folder's is not.
    const auto senderOf = [](const AnswerFile &answer) {
        const QString login = studentNamedByPlatform(shownPath(answer.path));
        return StudentNumbers::keyOfName(login.isEmpty() ? shownPath(answer.ownFolder.filename())
                                                         : login);
    };
    std::set<QString> senders;
    for (const AnswerFile &answer : answers)
        senders.insert(senderOf(answer));
    for (AnswerFile &answer : answers) {
        answer.students = studentsNamedBy(shownPath(answer.path),
                                          shownPath(answer.ownFolder.filename()), lessonId);
        answer.students.removeIf([&, own = senderOf(answer)](const QString &student) {
            const QString key = StudentNumbers::keyOfName(student);
            return !own.isEmpty() && key != own && senders.contains(key);
        });
    }
}

} // namespace qs
