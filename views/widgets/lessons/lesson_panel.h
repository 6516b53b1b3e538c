#pragma once

#include "tutor.h"

#include <QPointer>
#include <QWidget>

class QBoxLayout;
class QLabel;
class QPushButton;
class QScrollArea;

namespace qs {

class LessonPage;

/// The lessons: a title, the open page, and the way back and on. It is a column beside the stage,
/// and on a code page it stands under it.
class LessonPanel final : public QWidget
{
    Q_OBJECT

public:
    explicit LessonPanel(Tutor &tutor);

    /// For someone who has come by the keyboard.
    void focusFirstControl();

private:
    bool isUnderStage() const { return m_tutor.page() == Tutor::Page::Code; }
    void fitType();
    void showPage();
    void placeTools();
    void refresh();
    void showNews();
    bool isWorkedByKeyboard() const;

    Tutor &m_tutor;
    QBoxLayout *m_heading;
    QBoxLayout *m_titles;
    QLabel *m_title;
    QLabel *m_place;
    QScrollArea *m_scroller;
    LessonPage *m_page = nullptr;
    QWidget *m_footer;
    QWidget *m_tools = nullptr;
    QWidget *m_language = nullptr;
    QPushButton *m_back;
    QPushButton *m_next;
    QWidget *m_firstControl = nullptr;
    QPointer<QWidget> m_newsShown;
    QString m_newsText;
};

} // namespace qs
