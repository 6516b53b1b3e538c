#include "class_marking.h"
#include "console.h"
#include "files.h"
#include "lesson_file.h"
#include "outputs.h"
#include "platform.h"
#include "program_language.h"
#include "scenario_writer.h"
#include "subcommand.h"
#include "submissions.h"
#include "verdict.h"

namespace qs {
namespace {

Exit listLessons(const QCommandLineParser &arguments)
{
    operands(arguments, 1, 1, Tr::tr("nothing after \"list\""));
    Rows rows;
    Json list = Json::array();
    for (const LessonEntry &entry : course()) {
        rows.append({entry.id, entry.title, entry.languages.join(QLatin1String(", "))});
        Json languages = Json::array();
        for (const QString &language : entry.languages)
            languages.push_back(language.toStdString());
        list.push_back({{"id", entry.id.toStdString()},
                        {"title", entry.title.toStdString()},
                        {"code", languages}});
    }
    isSet(arguments, "json") ? printJson(list) : printResult(tabulate(rows));
    return Exit::Ran;
}

QString studentOf(const QCommandLineParser &arguments)
{
    QString student = valueOf(arguments, "student").trimmed();
    if (isSet(arguments, "student") && student.isEmpty())
        throw InputError(Tr::tr("--student needs a name"));
    return student;
}

/// The lesson's file, unless it is a built-in one.
QStringList inputsOfLesson(const QString &source)
{
    return std::ranges::count(course(), source.toLower(), &LessonEntry::id) > 0
               ? QStringList()
               : QStringList(source);
}

void writeStarter(const Lesson &lesson, const QCommandLineParser &arguments, Outputs &outputs)
{
    const QString wanted = valueOf(arguments, "language").toLower();
    const auto *language = std::ranges::find_if(kLessonLanguages, [&](const LessonLanguage &each) {
        return wanted == QLatin1String(each.key);
    });
    if (language == kLessonLanguages.end())
        throw InputError(Tr::tr("--language must be javascript or python"));
    if (!lesson.code || !lesson.code->task || !lesson.code->programs.contains(language->language))
        throw InputError(
            lesson.id,
            Tr::tr("this lesson has no coding exercise in %1").arg(QLatin1String(language->name)));

    const std::string &source = lesson.code->programs.at(language->language).start.source;
    outputs.writeOrPrint([&](QIODevice &file) { put(file, source); });
    for (const QString &paragraph : lesson.code->text.split(u'\n', Qt::SkipEmptyParts))
        printNote(printable(paragraph));
    for (const Rule &rule : rulesOf(*lesson.code->task))
        printNote(Tr::tr("Checked: %1.").arg(rule.text));
}

Exit startLesson(const QCommandLineParser &arguments)
{
    const QString source = operands(arguments, 2, 2, Tr::tr("a lesson's id or file")).last();
    const Json json = loadLessonJson(source);
    const Lesson lesson = within(source, [&] { return readLesson(json); });
    const bool isCode = isSet(arguments, "language");
    if (const auto named = languageOfName(valueOf(arguments, "output"))) {
        const QLatin1String key(
            std::ranges::find(kLessonLanguages, *named, &LessonLanguage::language)->key);
        if (valueOf(arguments, "language").toLower() != key)
            throw InputError(valueOf(arguments, "output"),
                             Tr::tr("a file of this name needs --language %1").arg(key));
    }
    Outputs outputs(arguments,
                    {{"output", isCode ? FileFormat::Program : FileFormat::Scenario, true}},
                    inputsOfLesson(source));
    if (isCode) {
        writeStarter(lesson, arguments, outputs);
        return outputs.exitCode(Exit::Ran);
    }
    const Exercise exercise =
        within(source, [&] { return readExercise(json, studentOf(arguments)); });
    QStringList goals;
    for (const Goal &goal : exercise.goals)
        goals << goal.text();
    QStringList controls;
    for (const Setting &control : exercise.controls)
        controls << QString::fromStdString(control.path);

    // The task travels in the file, for a student who has nothing else.
    Scenario start = exercise.start;
    start.description =
        Tr::tr("%1 Goals: %2. You may change %3.")
            .arg(exercise.text, goals.join(QLatin1String("; ")), controls.join(QLatin1String(", ")))
            .toStdString();
    outputs.writeOrPrint([&](QIODevice &file) { writeScenario(file, start); });
    return outputs.exitCode(Exit::Ran);
}

Exit writeHandout(const QCommandLineParser &arguments)
{
    const QString source = operands(arguments, 2, 2, Tr::tr("a lesson's id or file")).last();
    const Json json = loadLessonJson(source);
    within(source, [&] { return readLesson(json); });
    Outputs outputs(arguments, {{"output", FileFormat::Lesson}}, inputsOfLesson(source));
    if (!outputs.writesFile("output"))
        printJson(handoutOf(json));
    outputs.save("output", [&](const QString &path, const Progress &) {
        saveLesson(path, handoutOf(json));
        return true;
    });
    return outputs.exitCode(Exit::Ran);
}

void printMarks(const Lesson &lesson, const std::vector<MarkedAnswer> &answers, bool allPassed,
                bool asJson)
{
    Rows rows;
    Json list = Json::array();
    for (const MarkedAnswer &answer : answers) {
        const bool passed = answer.marking.passed();
        rows.append({printable(answer.file),
                     passed                ? Tr::tr("passed")
                     : answer.isUnreadable ? Tr::tr("not marked")
                                           : Tr::tr("not yet"),
                     printable(answer.detail())});
        // A copy of a classmate's settings passes under the classmate's name.
        if (!answer.student.isEmpty()) {
            rows.last().insert(1, printable(answer.student));
            if (passed && !answer.sameAs.isEmpty())
                rows.last().last() = Tr::tr("the same as %1").arg(printable(answer.sameAs));
        }
        Json checks = Json::object();
        for (const Marking::Result &result : answer.marking.results) {
            if (!result.check.isEmpty())
                checks[result.check.toStdString()] = result.shortfall.isEmpty();
        }
        list.push_back(
            {{"file", answer.file.toStdString()},
             {"passed", passed},
             {"detail", answer.detail().toStdString()},
             {"checks", checks},
             {"same_as", answer.sameAs.isEmpty() ? Json() : Json(answer.sameAs.toStdString())}});
    }
    if (asJson)
        printJson({{"lesson", lesson.id.toStdString()}, {"passed", allPassed}, {"answers", list}});
    else
        printResult(tabulate(rows));
}

Exit checkAnswers(const QCommandLineParser &arguments)
{
    const QStringList words = operands(arguments, 3, kUnlimited,
                                       Tr::tr("a lesson's id or file, and one or more answers"));
    const bool byName = isSet(arguments, "student-from-name");
    if (byName && isSet(arguments, "student"))
        throw InputError(Tr::tr("give either --student or --student-from-name"));
    const Json json = loadLessonJson(words[1]);
    const Lesson lesson = within(words[1], [&] { return readLesson(json); });
    Outputs outputs(arguments, {{"csv", FileFormat::Csv}}, inputsOfLesson(words[1]) + words.mid(2));
    AnswerList list = listAnswers(words.mid(2), lesson.id, valueOf(arguments, "csv"));
    outputs.refuseInputs([&](const QString &path) { return list.reads(path); });
    for (AnswerFile &answer : list.answers)
        answer.students = {studentOf(arguments)};
    if (byName)
        readStudentsFromNames(list.answers, lesson.id);
    for (const QString &note : list.notes)
        printNote(note);

    ProgressBar bar;
    const auto count = std::ssize(list.answers);
    const Progress follower =
        bar.follower(plural(count, Tr::tr("marking 1 answer"), Tr::tr("marking %1 answers")));
    const std::vector<MarkedAnswer> answers = within(Tr::tr("no marks were given"), [&] {
        return markClass(json, lesson, list.answers, follower);
    });
    bar.erase();
    const bool isWhole = std::ssize(answers) == count;
    if (isWhole && words.size() == 3 && answers.front().isUnreadable
        && answers.front().file == words.last())
        throw InputError(answers.front().detail());
    if (!isWhole) {
        outputs.markAsPartial();
        printNote(Tr::tr("Only %1 of %2 answers were marked. The others have no row.")
                      .arg(formatCount(std::ssize(answers)), formatCount(count)));
    }
    outputs.write("csv", [&](QIODevice &file) { writeMarksCsv(file, answers); });

    const bool allPassed =
        isWhole && std::ranges::all_of(answers, &Marking::passed, &MarkedAnswer::marking);
    printMarks(lesson, answers, allPassed, isSet(arguments, "json"));
    return outputs.exitCode(allPassed ? Exit::Ran : Exit::Failed);
}

Exit runLessonVerb(const QCommandLineParser &arguments)
{
    const QString verb = arguments.positionalArguments().value(0);
    // Otherwise the user would believe that a file had been written.
    if (isSet(arguments, "csv") && verb != u"check")
        throw InputError(Tr::tr("--csv is only for \"lesson check\""));
    if (isSet(arguments, "output") && (verb == u"check" || verb == u"list"))
        throw InputError(
            Tr::tr("-o is only for \"lesson start\" and \"lesson handout\"; marks go to --csv"));
    if (verb == u"list")
        return listLessons(arguments);
    if (verb == u"start")
        return startLesson(arguments);
    if (verb == u"check")
        return checkAnswers(arguments);
    if (verb == u"handout")
        return writeHandout(arguments);
    throw InputError(
        Tr::tr("expected list, start, check or handout. See \"queuescope lesson --help\"."));
}

} // namespace

Subcommand lessonSubcommand()
{
    return {
        QStringLiteral("lesson"),
        Tr::tr("list | start ID | check ID ANSWER... | handout ID [options]"),
        Tr::tr("List the lessons, write an exercise's start or a handout, or mark answers."),
        {jsonOption(), valueOption("o|output", "FILE", Tr::tr("start, handout: write it here.")),
         valueOption("language", "NAME",
                     Tr::tr("start: the coding exercise's starter, in javascript or python.")),
         valueOption("student", "NAME",
                     Tr::tr("start, check: the settings exercise has this student's own numbers.")),
         flagOption(
             "student-from-name",
             Tr::tr("check: take each answer's student from the name of its file or folder.")),
         valueOption("csv", "FILE", Tr::tr("check: write one row for each answer.")),
         flagOption("force", Tr::tr("Let an output replace a program or a file of another format; "
                                    "for start, any file."))},
        runLessonVerb};
}

} // namespace qs
