#include "code_coach.h"

#include "files.h"
#include "report_failure.h"

#include <QDir>
#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kPythonKey("lessons/python");

} // namespace

CodeCoach::CodeCoach(CodeDesk &desk)
    : m_desk(desk),
      m_language(QSettings().value(kPythonKey).toBool() ? Language::Python : Language::JavaScript)
{
    m_autosave.setSingleShot(true);
    m_autosave.setInterval(std::chrono::seconds(1));
    connect(&m_autosave, &QTimer::timeout, this, &CodeCoach::saveAnswer);
    connect(&desk, &CodeDesk::changed, this, &CodeCoach::followDesk);
}

QString CodeCoach::folderOfAnswers()
{
    return QFileInfo(CourseProgress::defaultPath()).dir().filePath(QStringLiteral("answers"));
}

QString CodeCoach::pathOfAnswer() const
{
    return QDir(folderOfAnswers()).filePath(QString::fromStdString(program().start.name));
}

Language CodeCoach::language() const
{
    return page().programs.contains(m_language) ? m_language : page().programs.begin()->first;
}

void CodeCoach::saveAnswer()
{
    m_autosave.stop();
    if (m_desk.holdsAnswer() && m_desk.isModified() && !m_desk.isBehindItsFile())
        runOrReportFailure(this,
                           [this] { m_desk.saveTo(QString::fromStdString(m_desk.draft().path)); });
}

bool CodeCoach::mayReplaceDraft()
{
    saveAnswer();
    return !m_confirmDiscard || m_confirmDiscard();
}

void CodeCoach::begin(const CodePage &page, bool hasPassed)
{
    m_page = page;
    m_hints = 0;
    m_showsSolution = false;
    m_hasPassed = hasPassed;
    showProgram();
}

void CodeCoach::end()
{
    saveAnswer();
    m_page.reset();
    m_desk.takeBackFromLesson();
}

void CodeCoach::showProgram()
{
    m_desk.lendToLesson(page().task);
    m_desk.bench().preview(page().scene, Tr::tr("These jobs wait for the program. Press Run."));
    m_desk.bench().view().playhead().setSpeed(1);
    const auto openAnswer = [this] {
        QDir().mkpath(folderOfAnswers());
        if (!QFileInfo::exists(pathOfAnswer()))
            saveFile(pathOfAnswer(),
                     [this](QIODevice &file) { put(file, program().start.source); });
        m_desk.openAnswer(pathOfAnswer());
    };
    if (m_showsSolution)
        m_desk.startFrom(program().solution.value_or(program().start));
    else if (!page().task || !runOrReportFailure(this, openAnswer))
        m_desk.startFrom(program().start);
    emit changed();
}

void CodeCoach::setLanguage(Language language)
{
    if (language != this->language() && mayReplaceDraft()) {
        m_language = language;
        QSettings().setValue(kPythonKey, language == Language::Python);
        m_showsSolution = m_showsSolution && program().solution;
        showProgram();
    }
    emit changed();
}

void CodeCoach::showHint()
{
    m_hints = std::min(m_hints + 1, static_cast<int>(program().hints.size()));
    emit helped(Help::Hints);
    emit changed();
}

void CodeCoach::showSolution(bool shown)
{
    if (!mayReplaceDraft())
        return;
    m_showsSolution = shown;
    if (shown)
        emit helped(Help::Solution);
    showProgram();
}

void CodeCoach::startAgain()
{
    saveAnswer();
    if (runOrReportFailure(this, [this] {
            saveFile(pathOfAnswer(),
                     [this](QIODevice &file) { put(file, program().start.source); });
        })) {
        m_showsSolution = false;
        showProgram();
    }
}

void CodeCoach::followDesk()
{
    if (m_desk.isModified() && !m_autosave.isActive())
        m_autosave.start();
    const std::optional<CodeDesk::Checked> &checked = m_desk.checked();
    if (m_page && !m_hasPassed && checked && checked->task == page().task
        && checked->verdict.passed()) {
        m_hasPassed = true;
        emit passed();
        emit changed();
    }
}

} // namespace qs
