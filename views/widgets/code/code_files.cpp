#include "code_files.h"

#include "client_code.h"
#include "examples.h"
#include "file_prompts.h"
#include "input_error.h"
#include "last_work.h"
#include "program_language.h"
#include "report_failure.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>

namespace qs {

namespace {

constexpr std::array kLanguages{std::pair{Language::JavaScript, "&JavaScript"},
                                std::pair{Language::Python, "&Python"}};

} // namespace

CodeFiles::CodeFiles(CodeSession &session, QWidget &window) : m_session(session), m_window(window)
{}

bool CodeFiles::opens(const QString &path)
{
    return QFileInfo(path).isFile() && languageOfName(path);
}

bool CodeFiles::confirmDiscard()
{
    if (!m_session.isModified())
        return true;
    const Unsaved answer =
        askAboutUnsaved(&m_window, QString::fromStdString(m_session.draft().name));
    return answer == Unsaved::Save ? save() : answer == Unsaved::Discard;
}

bool CodeFiles::open(const QString &path)
{
    if (!confirmDiscard() || !runOrReportFailure(this, [&] { m_session.open(path); }))
        return false;
    m_session.dismissCounterexample();
    rememberFile(path);
    emit opened();
    return true;
}

void CodeFiles::askAndOpen()
{
    const QString path = QFileDialog::getOpenFileName(
        &m_window, Tr::tr("Open a program"),
        QFileInfo(QString::fromStdString(m_session.draft().path)).path(),
        Tr::tr("Programs (*.js *.mjs *.cjs *.ts *.mts *.py);;All files (*)"));
    if (!path.isEmpty())
        open(path);
}

bool CodeFiles::save()
{
    const QString path = QString::fromStdString(m_session.draft().path);
    // The dialog asks before it replaces what was changed elsewhere.
    return path.isEmpty() || m_session.isBehindItsFile() ? saveAs() : saveTo(path);
}

bool CodeFiles::saveAs()
{
    const Program &draft = m_session.draft();
    QStringList others = QStringLiteral("js mjs cjs ts mts py").split(u' ');
    others.removeAll(QFileInfo(QString::fromStdString(draft.name)).suffix());
    const QString path = askWhereToSave(
        &m_window, Tr::tr("Save the program"), Tr::tr("Program"),
        QString::fromStdString(draft.path.empty() ? draft.name : draft.path), others);
    return !path.isEmpty() && saveTo(path);
}

bool CodeFiles::saveTo(const QString &path)
{
    const bool isSaved = runOrReportFailure(this, [&] { m_session.saveTo(path); });
    if (isSaved && !m_session.isInLesson())
        rememberFile(path);
    return isSaved;
}

void CodeFiles::startFrom(const Program &program)
{
    if (!confirmDiscard())
        return;
    m_session.dismissCounterexample();
    m_session.startFrom(program);
}

void CodeFiles::startNew(Language language)
{
    startFrom(blankProgram(language));
}

void CodeFiles::withClientAsProgram(Language language,
                                    const std::function<void(const Program &)> &use)
{
    runOrReportFailure(
        this, [&] { use(clientAsProgram(m_session.bench().document().scenario(), language)); });
}

void CodeFiles::fillExamplesMenu(QMenu &menu)
{
    for (const auto &[language, title] : kLanguages) {
        QMenu *section = menu.addMenu(QLatin1String(title));
        for (const Example &example : examplesIn(language)) {
            section->addAction(example.title, this, [this, example] { startFrom(example.program); })
                ->setObjectName(QString::fromStdString(example.program.name));
        }
        section->addSeparator();
        section->addAction(Tr::tr("This scenario's own client"), this, [this, chosen = language] {
            withClientAsProgram(chosen, [this](const Program &program) { startFrom(program); });
        });
    }
}

void CodeFiles::fillCopyMenu(QMenu &menu)
{
    for (const auto &[language, title] : kLanguages) {
        menu.addAction(
                QLatin1String(title), this,
                [this, chosen = language] {
                    withClientAsProgram(chosen, [this](const Program &program) {
                        QApplication::clipboard()->setText(QString::fromStdString(program.source));
                        emit noted(
                            Tr::tr("The scenario's client is on the clipboard, as a program."));
                    });
                })
            ->setObjectName(QLatin1String("copyAs") + QLatin1String(title + 1));
    }
}

} // namespace qs
