#include "documents.h"

#include "code_files.h"
#include "controls.h"
#include "explain.h"
#include "file_prompts.h"
#include "import.h"
#include "last_work.h"
#include "presets.h"
#include "recording.h"
#include "report_failure.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "waiting_dialog.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kRecentKey("recentFiles");
constexpr qsizetype kMaxRecent = 8;

QStringList recentFiles()
{
    return QSettings().value(kRecentKey).toStringList();
}

void addRecentFile(const QString &path)
{
    QStringList recent = recentFiles();
    recent.prepend(QFileInfo(path).absoluteFilePath());
    recent.removeDuplicates();
    QSettings().setValue(kRecentKey, recent.mid(0, kMaxRecent));
    rememberFile(path);
}

QString openingTitle(const QString &path)
{
    return Tr::tr("Opening %1").arg(QFileInfo(path).fileName());
}

QString lastFolder()
{
    return recentFiles().isEmpty() ? QString() : QFileInfo(recentFiles().first()).path();
}

} // namespace

Documents::Documents(Workbench &bench, QWidget &window)
    : m_bench(bench), m_document(bench.document()), m_window(window)
{
    bench.setQuestions(
        {[this] { return offerToSave(); },
         [this](const QString &question) { return askToEndTraffic(&m_window, question); }});
    connect(&m_document, &Document::changed, this, &Documents::showTitle);
    connect(&bench.view(), &ViewState::started, this, &Documents::showTitle);
}

QString Documents::fileName() const
{
    return printable(QFileInfo(m_document.path()).fileName());
}

void Documents::showTitle()
{
    QString title = m_bench.source().texts().titlePrefix + titleOf(m_document.scenario());
    if (const QString name = fileName(); !name.isEmpty())
        title = Tr::tr("%1 – %2").arg(name, title);
    title.replace(QLatin1String("[*]"), QLatin1String("[*][*]"));
    m_window.setWindowTitle(Tr::tr("%1[*] – Queuescope").arg(title));
    m_window.setWindowModified(m_document.isModified());
}

bool Documents::open(const QString &source)
{
    if (CodeFiles::opens(source)) {
        emit programChosen(source);
        return false;
    }
    if (!isRecording(source) && isWorkload(source))
        return openCaptures({source});
    const auto opener = isRecording(source) ? &Documents::openRecording : &Documents::openScenario;
    return m_bench.confirmReplace() && runOrReportFailure(this, [&] { (this->*opener)(source); });
}

bool Documents::openCaptures(const QStringList &paths)
{
    return m_bench.confirmReplace() && runOrReportFailure(this, [&] { import(paths); });
}

void Documents::openScenario(const QString &source)
{
    if (!QFileInfo(source).isFile() || source.startsWith(u':')) {
        m_bench.open(loadVariants(source)); // A preset.
        return;
    }
    Variants variants;
    runBehindDialog(&m_window, openingTitle(source),
                    [&](const Progress &) { variants = loadVariants(source); });
    m_bench.open(std::move(variants), {QFileInfo(source).absoluteFilePath()});
    addRecentFile(source);
}

// The path is not kept, since saving the scenario must not replace the recording.
void Documents::openRecording(const QString &path)
{
    std::optional<Recording> recording;
    TracedRun run;
    std::optional<Scenario> fitted;
    runBehindDialog(&m_window, openingTitle(path), [&](const Progress &progress) {
        recording = loadRecording(path, progress);
        if (!recording)
            return;
        run = {shareTrace(std::move(*recording->trace))};
        run.summary = summarise(*run.trace, recording->end);
        if (run.trace->watch() && run.summary->ok > 0) {
            if (std::optional<Imported> imported = importTrace(*run.trace, progress))
                fitted = std::move(imported->scenario);
            else
                recording.reset();
        }
    });
    if (!recording)
        return;
    m_bench.openRecording(std::move(run), recording->live, QFileInfo(path).absoluteFilePath(),
                          fitted);
    addRecentFile(path);
}

// Simulated, since a workload may have taken hours; and unsaved, since the file is no scenario.
void Documents::import(const QStringList &paths)
{
    const QString what = paths.size() == 1 ? QFileInfo(paths.first()).fileName()
                                           : Tr::tr("%1 captures").arg(paths.size());
    std::optional<Imported> imported;
    runBehindDialog(&m_window, Tr::tr("Importing %1").arg(what), [&](const Progress &progress) {
        imported = importWorkloads(paths, Arrivals::Auto, progress);
    });
    if (!imported)
        return;
    m_bench.open({std::move(imported->scenario)}, {.sources = paths}, Mode::Simulated);
    if (paths.size() == 1)
        addRecentFile(paths.first());
    // What is known of the server comes first.
    imported->notes.move(imported->notes.size() - 1, 0);
    emit noted(imported->notes.join(u' '));
}

bool Documents::opens(const QString &path)
{
    const QFileInfo file(path);
    return file.isFile()
           && (file.suffix().compare(u"json", Qt::CaseInsensitive) == 0 || isRecording(path)
               || CodeFiles::opens(path) || isWorkload(path));
}

bool Documents::areCaptures(const QStringList &paths)
{
    return !paths.isEmpty() && paths.size() <= kMaxCaptures
           && std::ranges::all_of(paths, isWorkload);
}

bool Documents::saveTo(const QString &path)
{
    const Variants variants = m_document.variants().all();
    bool isSaved = false;
    runOrReportFailure(this, [&] {
        runBehindDialog(
            &m_window, Tr::tr("Saving %1").arg(QFileInfo(path).fileName()),
            [&](const Progress &progress) { isSaved = saveVariants(path, variants, progress); });
    });
    if (isSaved) {
        addRecentFile(path);
        m_document.markSaved(QFileInfo(path).absoluteFilePath(), variants);
    }
    return isSaved;
}

bool Documents::offerToSave()
{
    const QString name = fileName().isEmpty() ? titleOf(m_document.scenario()) : fileName();
    const Unsaved answer = askAboutUnsaved(&m_window, name);
    return answer == Unsaved::Save ? save() : answer == Unsaved::Discard;
}

void Documents::askAndOpen()
{
    const QStringList paths = QFileDialog::getOpenFileNames(
        &m_window, Tr::tr("Open"), lastFolder(),
        Tr::tr("Scenarios, recordings, programs and captures (*.json *.qsrec *.js *.mjs *.cjs *.ts "
               "*.mts *.py "
               "*.har *.csv *.tsv *.jtl *.xml *.gz *.txt);;All files (*)"));
    if (paths.size() == 1)
        open(paths.first());
    else if (areCaptures(paths))
        openCaptures(paths);
    else if (!paths.isEmpty())
        emit failed(Tr::tr("Several files can be opened together only if all are captures of one "
                           "workload, such as HAR files or a load test's results, and at most %1.")
                        .arg(kMaxCaptures));
}

bool Documents::save()
{
    const bool keepsOthersChanges =
        m_document.isBehindItsFile() && !askToReplaceChanges(&m_window, fileName());
    return m_document.path().isEmpty() || keepsOthersChanges ? saveAs() : saveTo(m_document.path());
}

bool Documents::saveAs()
{
    const QString path = askWhereToSave(
        &m_window, Tr::tr("Save scenario"), Tr::tr("Scenario"),
        m_document.path().isEmpty() ? QDir(lastFolder()).filePath(QStringLiteral("scenario.json"))
                                    : m_document.path(),
        {}, [this](const QString &chosen) { return m_bench.isMadeFrom(chosen); });
    return !path.isEmpty() && saveTo(path);
}

void Documents::fillFileMenu(QMenu &menu)
{
    menu.addAction(Tr::tr("&Open…"), QKeySequence::Open, this, &Documents::askAndOpen);
    QMenu *recent = menu.addMenu(Tr::tr("Open &recent"));
    recent->setObjectName(QStringLiteral("recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
    menu.addAction(Tr::tr("&Save scenario"), QKeySequence::Save, this, &Documents::save)
        ->setObjectName(QStringLiteral("save"));
    menu.addAction(Tr::tr("Save scenario &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this,
                   &Documents::saveAs);
}

void Documents::fillRecentMenu(QMenu &menu)
{
    menu.clear();
    for (const QString &path : recentFiles())
        menu.addAction(plainCaption(printable(path)), this, [this, path] { open(path); });
    if (menu.isEmpty())
        menu.addAction(Tr::tr("No recent files"))->setEnabled(false);
}

// Filled when it is first shown, since reading every preset would slow the start.
void Documents::fillPresetMenu(QMenu &menu)
{
    const auto fill = [this, &menu] {
        for (const Story &story : stories()) {
            QMenu *section = menu.addMenu(story.title);
            section->setToolTipsVisible(true);
            for (const QString &name : story.presets) {
                const Scenario preset = loadPreset(name);
                QAction *action = section->addAction(titleOf(preset), this,
                                                     [this, name] { open(presetPath(name)); });
                action->setObjectName(name);
                action->setToolTip(plainTip(QString::fromStdString(preset.description)));
            }
        }
    };
    connect(&menu, &QMenu::aboutToShow, this, fill, Qt::SingleShotConnection);
}

} // namespace qs
