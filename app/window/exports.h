#pragma once

#include "comparison.h"
#include "picture.h"
#include "picture_file.h"

class QMenu;

namespace qs {

class WorkArea;

/// Writes the open run to files, and its pictures to the clipboard.
class Exports final : public QObject
{
    Q_OBJECT

public:
    Exports(OpenRun &run, const Comparison &comparison, WorkArea &area);

    void fillMenu(QMenu &menu);

private:
    using Write = void (*)(QIODevice &, const Trace &, const RunEnd &, bool live);

    /// With no view: the comparison if there is one, and else the stage.
    Paint painterOf(std::optional<View> view, const std::shared_ptr<const Trace> &trace) const;
    QSize sizeOf(std::optional<View> view) const;
    Frame stillFrame() const;
    QString suggest(const QString &tail) const;

    void exportPicture(std::optional<View> view, const QString &name);
    void copyPicture(std::optional<View> view);
    void exportAnimation();
    void exportData(const QString &kind, const QString &tail, Write write);
    /// Runs `work` on a worker under a progress dialog, and says how it went.
    void saveInBackground(const QString &path, const std::function<void(const Progress &)> &work);

    OpenRun &m_run;
    const Comparison &m_comparison;
    WorkArea &m_area;
    QString m_folder;
};

} // namespace qs
