#include "appearance.h"
#include "choice_button.h"
#include "lesson_page.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace qs {
namespace {

QString remarkOnLanguages(const LessonEntry &entry)
{
    for (const LessonLanguage &language : kLessonLanguages) {
        if (entry.languages == QStringList(QLatin1String(language.key)))
            return Tr::tr("in %1").arg(QLatin1String(language.name));
    }
    return {};
}

} // namespace

LessonStanding standingOf(const Tutor &tutor, const LessonEntry &entry)
{
    const CourseProgress::Mark mark = tutor.progress().markOf(entry.id);
    const bool isOnlyCode =
        mark.code.passed && !mark.settings.passed && !loadLessonJson(entry.id).contains("exercise");
    return standingOf(mark, !entry.languages.isEmpty(), !isOnlyCode);
}

void fillContentsPage(LessonPage &page)
{
    Tutor &tutor = page.tutor();
    page.column().setSpacing(0);
    page.column().setContentsMargins(10, 0, 8, 2);
    page.addText(Tr::tr("Predict, watch, and then write it yourself. Each lesson builds on those "
                        "before it."),
                 {13}, QPalette::PlaceholderText)
        ->setContentsMargins(8, 0, 0, 0);
    page.column().addSpacing(4);
    int number = 0;
    for (const LessonEntry &entry : course()) {
        const LessonStanding standing = standingOf(tutor, entry);
        auto *button = new ChoiceButton(
            entry.title, 3, standing.text.isEmpty() ? remarkOnLanguages(entry) : standing.text,
            {14});
        button->setFlat(true);
        button->setNumber(++number);
        button->setObjectName(QLatin1String("lesson.") + entry.id);
        if (!standing.text.isEmpty())
            button->setMark(standing.isSolved ? Glyph::Tick : Glyph::ChevronRight);
        QObject::connect(button, &QPushButton::clicked, &page,
                         [&tutor, &entry] { tutor.open(entry.id); });
        page.column().addWidget(button, 10);
        followTypeSize(button,
                       [button] { button->setMaximumHeight(qRound(42 * typeZoom(*button))); });
        if (entry.id == tutor.lesson().id)
            page.setNews(button);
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
