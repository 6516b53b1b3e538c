#pragma once

#include "program.h"

#include <QPlainTextEdit>

class QPushButton;

namespace qs {

class Highlighter;

QFont codeFont(int pixels);

/// A text box for a program: line numbers, colours, indentation and a size that can grow.
class CodeEdit : public QPlainTextEdit
{
    Q_OBJECT

public:
    CodeEdit();

    void setLanguage(Language language);
    /// As one step of its history, with the cursor and the view where they were.
    void replaceText(const QString &text);
    /// Scrolls to it, opens the fold if it is in there, and leaves the cursor where it is.
    void revealLine(int line);
    /// Keeps these lines in view while the size changes, until the user types, clicks or scrolls.
    void keepInView(int first, int last);
    bool isInView(int line) const;

    /// Puts the first lines behind a button. It opens when it is clicked, when the cursor goes
    /// there, or when those lines change.
    void fold(int lines, const QString &caption);
    void unfold();

signals:
    // While it has the focus, the usual keys are about the program and not the scenario.
    void saveAsked();
    void openAsked();
    void findAsked();
    void leaveAsked();

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

    /// Calls `visit(number, area, end)` for each line in sight. `end` is where its text ends.
    void visitLines(const std::function<void(int, const QRectF &, double)> &visit) const;
    double zoom() const;
    /// For a text that follows another: how many lines that has.
    void setLinesBefore(int lines);
    /// In place of a line's number, if it returns true. `room` is what its text leaves of the line.
    virtual bool paintInGutter(QPainter & /*painter*/, int /*line*/, const QRectF & /*cell*/,
                               double /*room*/)
    {
        return false;
    }
    QWidget &gutter() const { return *m_gutter; }

private:
    std::function<void()> actionFor(const QKeyEvent &key);
    void growType(int pixels);
    void fitGutter();
    QString firstLines(int count) const;
    void setFirstLinesVisible(int count, bool visible);
    void scrollToKeptLines();
    void paintGutter();
    QString indent() const;
    void breakLine();
    void changeLines(const std::function<QString(const QString &)> &change);
    void unindent();
    void toggleComment();

    Highlighter *m_highlighter;
    QWidget *m_gutter;
    QPushButton *m_fold;
    int m_foldedLines = 0;
    QString m_foldedText;
    std::optional<std::pair<int, int>> m_keptInView;
    Language m_language = Language::JavaScript;
    int m_pixels = 14;
    int m_linesBefore = 0;
};

} // namespace qs
