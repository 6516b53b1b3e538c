#include "exports.h"

#include "appearance.h"
#include "compare_panel.h"
#include "csv_export.h"
#include "explain.h"
#include "file_prompts.h"
#include "files.h"
#include "har_export.h"
#include "notice_bar.h"
#include "page_file.h"
#include "recording.h"
#include "sweep_files.h"
#include "sweep_table.h"
#include "trace_export.h"
#include "waiting_dialog.h"
#include "work_area.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QMenu>
#include <QRegularExpression>

namespace qs {
namespace {

Ledger ledgerOf(const Trace &trace)
{
    Ledger ledger;
    trace.replay(ledger);
    return ledger;
}

} // namespace

Exports::Exports(Workbench &bench, WorkArea &area)
    : QObject(&area), m_bench(bench), m_state(bench.view()), m_area(area)
{}

QString Exports::askForPath(const QString &title, const QString &kind, const QString &suggestion,
                            const QStringList &otherEndings) const
{
    return askWhereToSave(
        &m_area, title, kind, suggestion, otherEndings, [this](const QString &path) {
            return isSameFile(path, m_bench.document().path()) || m_bench.isMadeFrom(path);
        });
}

void Exports::fillMenu(QMenu &menu)
{
    const auto addData = [this](QMenu &to, const QString &text, const QString &kind,
                                const QString &tail, Write write) {
        to.addAction(text, this, [this, kind, tail, write] {
              exportData(kind, tail, write);
          })->setObjectName(QLatin1String("export") + tail);
    };
    addData(menu, Tr::tr("Save re&cording…"), Tr::tr("Recording"),
            u'.' + QLatin1String(kRecordingSuffix), writeRecording);
    menu.addSeparator();

    QMenu &files = *menu.addMenu(Tr::tr("&Export"));
    QMenu &copies = *menu.addMenu(Tr::tr("Copy &picture"));
    const std::tuple<std::optional<View>, QString, QString> pictures[] = {
        {std::nullopt, Tr::tr("&Stage, comparison or sweep"), {}},
        {View::Waterfall, Tr::tr("&Waterfall"), QStringLiteral("-waterfall")},
        {View::Charts, Tr::tr("&Charts"), QStringLiteral("-charts")}};
    for (const auto &[view, text, tail] : pictures) {
        files
            .addAction(Tr::tr("%1 as PNG, SVG or PDF…").arg(text), this,
                       [this, which = view, name = tail] { exportPicture(which, name); })
            ->setObjectName(QLatin1String("exportPicture") + tail);
        copies.addAction(text, this, [this, which = view] { copyPicture(which); })
            ->setObjectName(QLatin1String("copyPicture") + tail);
    }
    files.actions().first()->setShortcut(Qt::CTRL | Qt::Key_E);
    copies.actions().first()->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    files
        .addAction(Tr::tr("Sweep's &report as HTML…"), this,
                   [this] { exportSweep(QStringLiteral("html")); })
        ->setObjectName(QStringLiteral("export.html"));
    files.addAction(Tr::tr("A &page that plays the run…"), this, &Exports::exportPage)
        ->setObjectName(QStringLiteral("exportPage"));
    files.addAction(Tr::tr("Animated &GIF…"), this, &Exports::exportAnimation)
        ->setObjectName(QStringLiteral("export.gif"));
    files.addSeparator();
    addData(files, Tr::tr("&Jobs as CSV…"), Tr::tr("CSV"), QStringLiteral("-jobs.csv"),
            [](QIODevice &file, const Trace &trace, const RunEnd &, bool) {
                writeJobsCsv(file, ledgerOf(trace), trace.roster());
            });
    addData(files, Tr::tr("&Attempts as CSV…"), Tr::tr("CSV"), QStringLiteral("-attempts.csv"),
            [](QIODevice &file, const Trace &trace, const RunEnd &, bool) {
                writeAttemptsCsv(file, ledgerOf(trace), trace.roster());
            });
    addData(files, Tr::tr("&HAR…"), Tr::tr("HTTP archive"), QStringLiteral(".har"),
            [](QIODevice &file, const Trace &trace, const RunEnd &end, bool) {
                writeHar(file, ledgerOf(trace), trace.roster(), end.at);
            });
    addData(files, Tr::tr("&Trace Event JSON, for Perfetto…"), Tr::tr("Trace Event JSON"),
            QStringLiteral("-trace.json"),
            [](QIODevice &file, const Trace &trace, const RunEnd &end, bool) {
                writeTraceEvents(file, trace, end.at);
            });
}

Paint Exports::painterOf(std::optional<View> view) const
{
    const bool bySlot = m_area.isBySlot();
    if (!view && compares()) {
        return [race = raceOf(m_state.runs(), bySlot),
                title = titleOf(m_state.source().scenario())](Canvas &canvas, QSizeF size,
                                                              const Frame &frame) {
            paintRacePicture(canvas, size, race, title, frame);
        };
    }
    return [run = shownRun(m_state.extent()), view, bySlot](Canvas &canvas, QSizeF size,
                                                            const Frame &frame) {
        paintPicture(canvas, size, view.value_or(View::Stage), run, frame, bySlot);
    };
}

ShownRun Exports::shownRun(Time end) const
{
    return {m_state.source().lendTrace(), end, m_state.source().capabilities().isReal,
            frameOf(m_state).serverIsUnseen};
}

void Exports::exportPage()
{
    const QString path =
        askForPath(Tr::tr("Export a page"), Tr::tr("Web page"), suggest(QStringLiteral(".html")));
    saveInBackground(path, [&,
                            race = compares()
                                       ? std::optional(raceOf(m_state.runs(), m_area.isBySlot()))
                                       : std::nullopt,
                            run = shownRun(m_state.endSoFar().at),
                            &theme = themeOf(m_area.palette())](const Progress &progress) {
        race ? saveRacePage(path, *race, theme, progress) : saveRunPage(path, run, theme, progress);
    });
}

QSize Exports::sizeOf(std::optional<View> view) const
{
    return {1920, view || compares() ? 1080 : 800};
}

Frame Exports::stillFrame() const
{
    return {m_state.playhead().time(), m_state.selected()};
}

QString Exports::suggest(const QString &tail) const
{
    static const QRegularExpression gaps(QStringLiteral("\\W+"),
                                         QRegularExpression::UseUnicodePropertiesOption);
    const QStringList words =
        titleOf(m_state.source().scenario()).toLower().left(60).split(gaps, Qt::SkipEmptyParts);
    return QDir(m_folder).filePath((words.isEmpty() ? QStringLiteral("run") : words.join(u'-'))
                                   + tail);
}

// The moment is taken before the dialog opens, since the run plays on behind it.
void Exports::exportPicture(std::optional<View> view, const QString &name)
{
    if (!view && showsSweep()) {
        exportSweep(QStringLiteral("png"));
        return;
    }
    const Frame frame = stillFrame();
    const QString path = askForPath(Tr::tr("Export picture"), Tr::tr("Picture"),
                                    suggest(name + QLatin1String(".png")),
                                    {QStringLiteral("svg"), QStringLiteral("pdf")});
    saveInBackground(path, [&, paint = painterOf(view), size = sizeOf(view),
                            &theme = themeOf(m_area.palette())](const auto &) {
        savePicture(path, size, theme, frame, paint);
    });
}

void Exports::copyPicture(std::optional<View> view)
{
    const bool isSweep = !view && showsSweep();
    const SweepTable *results = isSweep ? sweepResults() : nullptr;
    if (isSweep && results == nullptr)
        return;
    QImage image;
    runBehindDialog(&m_area, Tr::tr("Copying"),
                    [&, paint = isSweep ? sweepPicture(*results) : painterOf(view),
                     size = isSweep ? kSweepPictureSize : sizeOf(view), frame = stillFrame(),
                     &theme = themeOf(m_area.palette())](const Progress &) {
                        image = paintImage(size, theme, frame, paint);
                    });
    QApplication::clipboard()->setImage(image);
}

bool Exports::showsSweep() const
{
    return m_area.workspace().page() == Workspace::Page::Sweep;
}

const SweepTable *Exports::sweepResults() const
{
    if (const SweepTable *results = m_area.sweepResults())
        return results;
    m_area.notice().showProblem(Tr::tr("Run the sweep first: it has no results to export yet."));
    return nullptr;
}

void Exports::exportSweep(const QString &ending)
{
    const SweepTable *results = sweepResults();
    if (results == nullptr)
        return;
    const SweepTable table = *results;
    QStringList others = QStringLiteral("png svg pdf html").split(u' ');
    others.removeAll(ending);
    const QString path = askForPath(Tr::tr("Export sweep"), Tr::tr("Picture or report"),
                                    suggest(QLatin1String("-sweep.") + ending), others);
    saveInBackground(path, [&, &theme = themeOf(m_area.palette())](const auto &) {
        if (path.endsWith(QLatin1String(".html"), Qt::CaseInsensitive))
            saveFile(path, [&](QIODevice &file) { file.write(sweepPage(table)); });
        else
            savePicture(path, kSweepPictureSize, theme, {}, sweepPicture(table));
    });
}

void Exports::exportAnimation()
{
    const QString path = askForPath(Tr::tr("Export animation"), Tr::tr("Animated GIF"),
                                    suggest(QStringLiteral(".gif")));
    const Paint paint = painterOf({});
    const Time end = compares() ? m_state.extent() : m_state.endSoFar().at;
    saveInBackground(path, [&, size = sizeOf({}) * 2 / 3,
                            &theme = themeOf(m_area.palette())](const auto &progress) {
        saveAnimation(path, size, theme, end, paint, progress);
    });
}

void Exports::exportData(const QString &kind, const QString &tail, Write write)
{
    const QString path = askForPath(Tr::tr("Export"), kind, suggest(tail));
    saveInBackground(
        path, [&, trace = m_state.source().lendTrace(), end = m_state.endSoFar(),
               live = m_state.source().capabilities().isReal](const Progress &progress) {
            saveFile(
                path, [&](QIODevice &file) { write(file, *trace, end, live); }, progress);
        });
}

void Exports::saveInBackground(const QString &path,
                               const std::function<void(const Progress &)> &work)
{
    if (path.isEmpty())
        return;
    m_folder = QFileInfo(path).path();
    try {
        if (runBehindDialog(&m_area, Tr::tr("Saving %1").arg(QFileInfo(path).fileName()), work))
            m_area.notice().flash(Tr::tr("Saved %1").arg(path));
    } catch (const InputError &error) {
        m_area.notice().showProblem(error.message());
    }
}

} // namespace qs
