#include "code_page_controller.h"

#include "files.h"
#include "report_failure.h"

#include <QDir>
#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kPythonKey("lessons/python");

} // namespace

CodePageController::CodePageController(CodeSession &session)
    : m_session(session),
      m_language(QSettings().value(kPythonKey).toBool() ? Language::Python : Language::JavaScript)
{
    m_autosave.setSingleShot(true);
    m_autosave.setInterval(std::chrono::seconds(1));
    connect(&m_autosave, &QTimer::timeout, this, &CodePageController::saveAnswer);
    connect(&session, &CodeSession::changed, this, &CodePageController::followSession);
}

QString CodePageController::folderOfAnswers()
{
    return QFileInfo(CourseProgress::defaultPath()).dir().filePath(QStringLiteral("answers"));
}

QString CodePageController::pathOfAnswer() const
{
    return QDir(folderOfAnswers()).filePath(QString::fromStdString(program().start.name));
}

Language CodePageController::language() const
{
    return page().programs.contains(m_language) ? m_language : page().programs.begin()->first;
}

void CodePageController::saveAnswer()
{
    m_autosave.stop();
    if (m_session.holdsAnswer() && m_session.isModified() && !m_session.isBehindItsFile())
        runOrReportFailure(
            this, [this] { m_session.saveTo(QString::fromStdString(m_session.draft().path)); });
}

bool CodePageController::mayReplaceDraft()
{
    saveAnswer();
    return !m_confirmDiscard || m_confirmDiscard();
}

void CodePageController::begin(const CodePage &page, bool hasPassed)
{
    m_page = page;
    m_hints = 0;
    m_showsSolution = false;
    m_hasPassed = hasPassed;
    showProgram();
}

void CodePageController::end()
{
    saveAnswer();
    m_page.reset();
    m_session.takeBackFromLesson();
}

void CodePageController::showProgram()
{
    m_session.lendToLesson(page().task);
    m_session.bench().preview(page().scene, Tr::tr("These jobs wait for the program. Press Run."));
    m_session.bench().view().playhead().setSpeed(1);
    const auto openAnswer = [this] {
        QDir().mkpath(folderOfAnswers());
        if (!QFileInfo::exists(pathOfAnswer()))
            saveFile(pathOfAnswer(),
                     [this](QIODevice &file) { put(file, program().start.source); });
        m_session.openAnswer(pathOfAnswer());
    };
    if (m_showsSolution)
        m_session.startFrom(program().solution.value_or(program().start));
    else if (!runOrReportFailure(this, openAnswer))
        m_session.startFrom(program().start);
    emit programShown();
    emit changed();
}

void CodePageController::setLanguage(Language language)
{
    if (language != this->language() && mayReplaceDraft()) {
        m_language = language;
        QSettings().setValue(kPythonKey, language == Language::Python);
        m_showsSolution = m_showsSolution && program().solution;
        showProgram();
    }
    emit changed();
}

void CodePageController::showHint()
{
    m_hints = std::min(m_hints + 1, static_cast<int>(program().hints.size()));
    emit helped(Help::Hints);
    emit changed();
}

void CodePageController::showSolution(bool shown)
{
    if (!mayReplaceDraft())
        return;
    m_showsSolution = shown;
    if (shown)
        emit helped(Help::Solution);
    showProgram();
}

void CodePageController::startAgain()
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

void CodePageController::followSession()
{
    if (m_session.isModified() && !m_autosave.isActive())
        m_autosave.start();
    const std::optional<CodeSession::Checked> &checked = m_session.checked();
    if (m_page && !m_hasPassed && checked && checked->task == page().task
        && checked->verdict.passed()) {
        m_hasPassed = true;
        emit passed();
        emit changed();
    }
}

} // namespace qs
