#pragma once

#include "controls.h"
#include "lesson_text.h"
#include "tutor.h"

namespace qs {

/// One page of the lesson panel. It keeps itself up to date until the page is turned.
class LessonPage final : public QWidget
{
public:
    /// Builds the tutor's open page.
    explicit LessonPage(Tutor &tutor);

    Tutor &tutor() const { return m_tutor; }
    QVBoxLayout &column() const { return *m_column; }
    /// What must stay in sight: the explanation, the verdict or the latest hint. It may be null.
    QWidget *news() const { return m_news; }
    void setNews(QWidget *news) { m_news = news; }

    /// For what the lesson's author wrote.
    LessonText *addProse(const QString &text, Type type = {15});
    /// Hidden hints, each under its number, of which `showHints` shows the first few.
    void addHints(qsizetype count);
    /// Returns the last that it shows, or null.
    QWidget *showHints(const QStringList &hints, int shown);
    WrappedLabel *addText(const QString &text, Type type = {16},
                          QPalette::ColorRole role = QPalette::WindowText);

    /// What the terms in a text mean, at the foot of the page. `text` is asked at each change.
    void addWords(const std::function<QString()> &text);
    /// Calls `refresh` now, and at each change.
    void keepFresh(const std::function<void()> &refresh);

private:
    Tutor &m_tutor;
    QVBoxLayout *m_column;
    QWidget *m_news = nullptr;
    std::vector<LessonText *> m_hints;
};

/// A button that a click leaves without the focus, so that Space goes on playing and pausing.
QPushButton *lessonButton(const char *name, const QString &text, const std::function<void()> &act);
/// A row of buttons for under a page.
QWidget *toolRow(std::initializer_list<QWidget *> buttons);

// Each kind of page stands in a file of its own.
void fillContentsPage(LessonPage &page);
void fillStepPage(LessonPage &page);
void fillListingPage(LessonPage &page);
void fillCodePage(LessonPage &page);
void fillExercisePage(LessonPage &page);
void fillRecapPage(LessonPage &page);

/// `Write it`, `Predict` and so on.
QString kindOfPage(const Tutor &tutor, int index);
LessonStanding standingOf(const Tutor &tutor, const LessonEntry &entry);

// These buttons stay in sight while the page scrolls.
QWidget *makeContentsTools(Tutor &tutor);
QWidget *makeStepTools(Tutor &tutor, const std::function<void()> &afterJump);
QWidget *makeCodePageTools(Tutor &tutor);
QWidget *makeLanguageChoice(Tutor &tutor);
QWidget *makeExerciseTools(Tutor &tutor);

} // namespace qs
