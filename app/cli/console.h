#pragma once

#include "json.h"
#include "progress.h"

#include <QElapsedTimer>
#include <QIODevice>
#include <QStringList>

namespace qs {

using Rows = QList<QStringList>;

/// Lines whose columns line up.
QString tabulate(const Rows &rows);

/// To standard output. Throws if that cannot be written.
void printResult(const QString &text);
void printJson(const Json &json);
/// The same for all that `write` puts out.
void printWritten(const std::function<void(QIODevice &)> &write);
/// One line to standard error.
void printNote(const QString &line);

/// Shows on standard error how far long work has come, if that is a terminal.
class ProgressBar
{
public:
    ProgressBar();
    ~ProgressBar();
    Q_DISABLE_COPY_MOVE(ProgressBar)

    bool isShown() const { return m_onTerminal; }
    /// Whether enough time has passed to draw it again.
    bool isDue() const;
    void draw(double fraction, const QString &text);
    void erase();
    /// For work that reports the fraction done, and stops when Ctrl-C makes this answer false.
    Progress follower(const QString &text);

private:
    bool m_onTerminal;
    bool m_drawn = false;
    QElapsedTimer m_sinceDrawn;
};

} // namespace qs
