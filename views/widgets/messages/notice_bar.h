#pragma once

#include <QTimer>
#include <QWidget>

namespace qs {

class WrappedLabel;

/// A message across the top of the work area. Unlike a dialog, it lets the run go on.
class NoticeBar final : public QWidget
{
    Q_OBJECT

public:
    NoticeBar();

    void showProblem(const QString &message) { present(message, true); }
    void showNote(const QString &message) { present(message, false); }
    /// One that goes away by itself.
    void flash(const QString &message);

signals:
    void problemShown();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void present(const QString &message, bool isProblem);

    WrappedLabel *m_text;
    bool m_isProblem = false;
    QTimer m_fade;
};

} // namespace qs
