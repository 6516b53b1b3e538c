#pragma once

#include "canvas.h"

#include <QTextEdit>

namespace qs {

/// A lesson's text with its code set as code, as high as it wraps. Unlike a label, it breaks a word
/// that is too long for a line, so nothing is clipped. Text with code can be selected and copied.
class LessonText final : public QTextEdit
{
    Q_OBJECT

public:
    explicit LessonText(const QString &text = {}, Type type = {15});

    /// As `textWithCode` takes it.
    void setSource(const QString &text);

    int heightForWidth(int width) const override;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {1, 0}; }

protected:
    bool event(QEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    QMimeData *createMimeDataFromSelection() const override;

private:
    void typeset();

    QString m_source;
    std::unique_ptr<QTextDocument> m_measure; ///< A copy that is laid out at other widths.
};

} // namespace qs
