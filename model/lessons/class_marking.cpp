#include "class_marking.h"

#include "csv_export.h"
#include "field_json.h"
#include "files.h"
#include "native_paths.h"
#include "runtime.h"
#include "scenario_reader.h"
#include "student_numbers.h"
#include "task.h"

#include <QScopeGuard>
#include <QThread>

#include <atomic>

namespace qs {
namespace {

/// Two programs are the same if they differ only in spacing and in lines of comment.
std::string fingerprintOf(const Program &program)
{
    const QLatin1String comment(program.language() == Language::Python ? "#" : "//");
    QString fingerprint = comment;
    for (const QString &line : QString::fromStdString(program.source).split(u'\n')) {
        if (!line.trimmed().startsWith(comment))
            fingerprint += line.simplified().remove(u' ');
    }
    return fingerprint.toStdString();
}

/// Two settings are the same if their controls are, and they have the same student's numbers.
std::string fingerprintOf(const Exercise &exercise, const Scenario &answer)
{
    Json values = Json::array({answer.stop.count()});
    for (const Setting &control : exercise.controls)
        values.push_back(writeValue(control.get(answer)));
    return dumpJson(values);
}

struct MarkedRow
{
    MarkedAnswer answer;
    std::string fingerprint = {}; ///< What it must share with another to be the same, if anything.
};

class ClassMarker
{
public:
    ClassMarker(const Json &json, const Lesson &lesson) : m_json(json), m_lesson(lesson) {}

    /// So that a missing one ends the marking before it begins.
    void findRuntimes(const std::vector<AnswerFile> &answers) const
    {
        for (const Language language : {Language::JavaScript, Language::Python}) {
            if (m_lesson.hasCodingExercise()
                && std::ranges::count(answers, language, &AnswerFile::language) > 0)
                runtimeOf(language);
        }
    }

    /// Unset if `progress` has stopped it.
    std::optional<MarkedRow> mark(const AnswerFile &file, const Progress &progress) const
    {
        MarkedAnswer answer{shownPath(file.path), file.students.value(0)};
        std::variant<Program, Scenario> content;
        // Only what goes wrong in reading it is the answer's own fault.
        try {
            content = read(file);
        } catch (const InputError &error) {
            answer.marking = {{{{}, error.message()}}};
            answer.isUnreadable = true;
            return MarkedRow{answer};
        }
        if (const auto *settings = std::get_if<Scenario>(&content))
            return markSettings(std::move(answer), *settings, file.students);
        const Program &program = std::get<Program>(content);
        const std::optional<Marking> marking = markingOf(
            tryAnswer(program, file.imports, m_lesson.code.value().task.value(), progress));
        if (!marking)
            return std::nullopt;
        answer.marking = *marking;
        std::string fingerprint = fingerprintOf(program);
        for (const std::filesystem::path &path : file.imports)
            fingerprint += fingerprintOf({program.name, readStartOfFile(path).toStdString()});
        return MarkedRow{answer, fingerprint};
    }

private:
    std::variant<Program, Scenario> read(const AnswerFile &file) const
    {
        const QString name = shownPath(file.path);
        if (!file.problem.isEmpty())
            throw InputError(name, file.problem);
        if (file.language && !m_lesson.hasCodingExercise())
            throw InputError(name, Tr::tr("is a program, but this lesson has no coding exercise"));
        if (file.language)
            return loadAnswerProgram(file);
        if (!m_lesson.exercise)
            throw InputError(name,
                             Tr::tr("is no program, and this lesson has no settings exercise"));
        if (filePathOf(name) == file.path)
            return loadScenario(name);
        return within(name, [&] {
            return readScenario(parseJson(readTextFile(file.path, kMaxScenarioBytes)));
        });
    }

    Exercise exerciseOf(const QString &student) const
    {
        return student.isEmpty() ? m_lesson.exercise.value()
                                 : within(student, [&] { return readExercise(m_json, student); });
    }

    // A student's own `stop_ms` tells which reading of the file's name is meant.
    MarkedRow markSettings(MarkedAnswer answer, const Scenario &settings,
                           const QStringList &students) const
    {
        Exercise exercise = exerciseOf(answer.student);
        for (const QString &student : students.mid(1)) {
            if (exercise.start.stop == settings.stop)
                break;
            if (!StudentNumbers(student, m_lesson.id, false).mayHaveStop(settings.stop))
                continue;
            if (Exercise other = exerciseOf(student); other.start.stop == settings.stop) {
                exercise = std::move(other);
                answer.student = student;
            }
        }
        answer.marking = markAnswer(exercise, settings);
        return {answer, settings.jobs.size() == exercise.start.jobs.size()
                            ? fingerprintOf(exercise, settings)
                            : std::string()};
    }

    const Json &m_json;
    const Lesson &m_lesson;
};

std::vector<MarkedAnswer> withSameAnswersNoted(const std::vector<std::optional<MarkedRow>> &rows)
{
    std::vector<MarkedAnswer> answers;
    std::map<std::string_view, QString> firstFiles;
    for (const std::optional<MarkedRow> &row : rows) {
        if (!row)
            continue;
        answers.push_back(row->answer);
        const auto [first, isNew] = firstFiles.try_emplace(row->fingerprint, row->answer.file);
        if (!isNew && !row->fingerprint.empty())
            answers.back().sameAs = first->second;
    }
    return answers;
}

} // namespace

std::vector<MarkedAnswer> markClass(const Json &json, const Lesson &lesson,
                                    const std::vector<AnswerFile> &answers,
                                    const Progress &progress)
{
    const ClassMarker marker(json, lesson);
    marker.findRuntimes(answers);
    std::vector<std::optional<MarkedRow>> rows(answers.size());
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    std::atomic<bool> goesOn = true;
    const auto markSome = [&] {
        auto stopOthers = qScopeGuard([&] { goesOn = false; });
        for (std::size_t index = next++; index < answers.size() && goesOn; index = next++, ++done) {
            rows[index] = marker.mark(answers[index], [&](double) { return goesOn.load(); });
        }
        stopOthers.dismiss();
    };
    runOnThreads(QThread::idealThreadCount(), markSome, [&] {
        if (progress && !progress(static_cast<double>(done) / static_cast<double>(answers.size())))
            goesOn = false;
    });
    return withSameAnswersNoted(rows);
}

void writeMarksCsv(QIODevice &file, const std::vector<MarkedAnswer> &answers)
{
    QStringList checks;
    for (const MarkedAnswer &answer : answers) {
        for (const Marking::Result &result : answer.marking.results) {
            if (!result.check.isEmpty() && !checks.contains(result.check))
                checks << result.check;
        }
    }
    const auto cell = [](const QString &text) { return csvText(text.toStdString()); };
    std::string head = "file,passed,detail,student,same_as";
    for (const QString &check : checks)
        head += ',' + cell(check);
    put(file, head + '\n');
    for (const MarkedAnswer &answer : answers) {
        std::string row = cell(answer.file) + (answer.marking.passed() ? ",true," : ",false,")
                          + cell(answer.detail()) + ',' + cell(answer.student) + ','
                          + cell(answer.sameAs);
        for (const QString &check : checks) {
            const auto result =
                std::ranges::find(answer.marking.results, check, &Marking::Result::check);
            row += result == answer.marking.results.end() ? ","
                   : result->shortfall.isEmpty()          ? ",true"
                                                          : ",false";
        }
        put(file, row + '\n');
    }
}

} // namespace qs
