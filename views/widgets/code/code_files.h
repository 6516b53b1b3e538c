#pragma once

#include "code_session.h"

class QMenu;
class QWidget;

namespace qs {

/// Opens, saves and replaces the edited program, and asks before its changes would be lost.
class CodeFiles final : public QObject
{
    Q_OBJECT

public:
    CodeFiles(CodeSession &session, QWidget &window);

    CodeSession &session() const { return m_session; }
    /// Whether a file is a program, by its name.
    static bool opens(const QString &path);

    bool confirmDiscard();
    bool open(const QString &path);
    void askAndOpen();
    bool save();
    bool saveAs();
    void startFrom(const Program &program);
    void startNew(Language language);

    void fillExamplesMenu(QMenu &menu);
    void fillCopyMenu(QMenu &menu);

signals:
    void opened();
    void failed(const QString &message);
    void noted(const QString &message);

private:
    bool saveTo(const QString &path);
    void withClientAsProgram(Language language, const std::function<void(const Program &)> &use);

    CodeSession &m_session;
    QWidget &m_window;
};

} // namespace qs
