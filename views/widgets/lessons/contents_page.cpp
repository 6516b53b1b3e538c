#include "choice_button.h"
#include "lesson_page.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace qs {

void fillContentsPage(LessonPage &page)
{
    Tutor &tutor = page.tutor();
    page.column().setSpacing(4);
    page.addText(Tr::tr("Predict, watch, and then write it yourself, in JavaScript or Python. Each "
                        "lesson builds on those before it."),
                 {13}, QPalette::PlaceholderText);
    page.column().addSpacing(4);
    int number = 0;
    for (const LessonEntry &entry : course()) {
        const LessonStanding standing =
            standingOf(tutor.progress().markOf(entry.id), !entry.languages.isEmpty());
        auto *button =
            new ChoiceButton(Tr::tr("%1. %2").arg(++number).arg(entry.title), 4, standing.text);
        button->setObjectName(QLatin1String("lesson.") + entry.id);
        if (!standing.text.isEmpty())
            button->setMark(standing.isSolved ? Glyph::Tick : Glyph::ChevronRight);
        QObject::connect(button, &QPushButton::clicked, &page,
                         [&tutor, &entry] { tutor.open(entry.id); });
        page.column().addWidget(button);
    }
}

// The page may be turned while a dialog is open, so each dialog belongs to the window.
QWidget *makeContentsTools(Tutor &tutor)
{
    auto *more = new QPushButton(Tr::tr("More"));
    more->setObjectName(QStringLiteral("moreForLessons"));
    more->setFocusPolicy(Qt::TabFocus);
    QPushButton *open = lessonButton("openLesson", Tr::tr("Open a lesson file…"), [more, &tutor] {
        const QString path = QFileDialog::getOpenFileName(more->window(), Tr::tr("Open a lesson"),
                                                          {}, Tr::tr("Lessons (*.json)"));
        if (!path.isEmpty())
            tutor.open(path);
    });
    more->setMenu(new QMenu(more));
    more->menu()->addAction(Tr::tr("&Write a lesson…"), &tutor, &Tutor::editorAsked);
    more->menu()->addAction(Tr::tr("&Reset progress…"), more, [more, &tutor] {
        if (QMessageBox::question(more->window(), Tr::tr("Reset progress"),
                                  Tr::tr("Forget which lessons you have begun and passed? The "
                                         "programs that you wrote are kept."))
            == QMessageBox::Yes)
            tutor.resetProgress();
    });
    QWidget *tools = toolRow({open, more});
    tools->layout()->setContentsMargins(18, 8, 12, 8);
    return tools;
}

} // namespace qs
