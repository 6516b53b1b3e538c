#pragma once

#include "picture.h"
#include "picture_file.h"
#include "workbench.h"

class QMenu;

namespace qs {

class WorkArea;
struct SweepTable;

/// Writes the shown run or sweep to files, and its pictures to the clipboard.
class Exports final : public QObject
{
    Q_OBJECT

public:
    Exports(Workbench &bench, WorkArea &area);

    void fillMenu(QMenu &menu);

private:
    using Write = void (*)(QIODevice &, const Trace &, const RunEnd &, bool live);

    /// With no view: the comparison if there is one, and else the stage.
    Paint painterOf(std::optional<View> view) const;
    QSize sizeOf(std::optional<View> view) const;
    Frame stillFrame() const;
    QString suggest(const QString &tail) const;

    void exportPicture(std::optional<View> view, const QString &name);
    void copyPicture(std::optional<View> view);
    void exportSweep(const QString &ending);
    void exportAnimation();
    void exportPage();
    ShownRun shownRun(Time end) const;
    void exportData(const QString &kind, const QString &tail, Write write);
    /// Runs `work` on a worker under a progress dialog, and says how it went.
    void saveInBackground(const QString &path, const std::function<void(const Progress &)> &work);

    bool showsSweep() const;
    /// Null, and the user is told so, if no sweep has run.
    const SweepTable *sweepResults() const;
    QString askForPath(const QString &title, const QString &kind, const QString &suggestion,
                       const QStringList &otherEndings = {}) const;
    bool compares() const { return m_state.runs().size() > 1; }

    Workbench &m_bench;
    const ViewState &m_state;
    WorkArea &m_area;
    QString m_folder;
};

} // namespace qs
