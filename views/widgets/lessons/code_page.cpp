#include "code_edit.h"
#include "lesson_page.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QMessageBox>

namespace qs {
namespace {

void showListing(QWidget *parent, const Listing &listing)
{
    auto *dialog = new QDialog(parent->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Tr::tr("The idea in %1").arg(listing.language));
    auto *code = new QPlainTextEdit(listing.code);
    code->setReadOnly(true);
    code->setLineWrapMode(QPlainTextEdit::NoWrap);
    code->setFont(codeFont(14));
    code->setAccessibleName(dialog->windowTitle());
    auto *close = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(close, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    auto *column = new QVBoxLayout(dialog);
    column->addWidget(
        plainLabel(Tr::tr("This listing is for reading only. It does not run on the stage."), {13},
                   QPalette::PlaceholderText));
    column->addWidget(code);
    column->addWidget(close);
    dialog->resize(480, 380);
    dialog->show();
}

bool hasHintLeft(const CodePageController &controller)
{
    return controller.hintsShown() < controller.program().hints.size()
           && !controller.showsSolution();
}

QString nameOfLanguage(Language language)
{
    return QLatin1String(
        std::ranges::find(kLessonLanguages, language, &LessonLanguage::language)->name);
}

QMenu *makeMoreMenu(Tutor &tutor, QWidget *owner)
{
    auto *menu = new QMenu(owner);
    for (const Listing &listing : tutor.lesson().listings)
        menu->addAction(Tr::tr("The idea in %1").arg(listing.language), owner,
                        [owner, listing] { showListing(owner, listing); });
    if (tutor.lesson().code) {
        menu->addAction(Tr::tr("Start this program again…"), owner,
                        [owner, &tutor] {
                            if (QMessageBox::question(
                                    owner->window(), Tr::tr("Start again"),
                                    Tr::tr("Replace what you have written with the starter?"))
                                    == QMessageBox::Yes
                                && tutor.code().isActive())
                                tutor.code().startAgain();
                        })
            ->setObjectName(QStringLiteral("startProgramAgain"));
    }
    return menu;
}

} // namespace

void fillListingPage(LessonPage &page)
{
    for (const Listing &listing : page.tutor().lesson().listings) {
        page.addText(Tr::tr("In %1").arg(listing.language), kStrongType);
        page.addProse(QStringLiteral("```\n%1\n```").arg(listing.code));
    }
}

void fillCodePage(LessonPage &page)
{
    CodePageController &controller = page.tutor().code();
    page.column().setSpacing(6);
    if (controller.language() != controller.chosenLanguage()) {
        page.addText(Tr::tr("This lesson is in %1 only. Those that have both stay in %2.")
                         .arg(nameOfLanguage(controller.language()),
                              nameOfLanguage(controller.chosenLanguage())),
                     {13, QFont::Medium}, QPalette::Link)
            ->setObjectName(QStringLiteral("otherLanguage"));
    }
    page.addProse(controller.page().text, {14})->setObjectName(QStringLiteral("codeTask"));
    page.addHints(controller.program().hints.size());
    QLabel *verdict =
        page.addText(Tr::tr("You have passed this exercise."), kLabelType, QPalette::LinkVisited);
    verdict->setObjectName(QStringLiteral("codeVerdict"));
    // Not in the place of Hint, where one click too many would give the answer away.
    QPushButton *solution = lessonButton("codeSolution", {}, [&controller] {
        controller.showSolution(!controller.showsSolution());
    });
    page.column().addWidget(solution, 0, Qt::AlignLeft);
    page.keepFresh([&page, &controller, verdict, solution, hadPassed = controller.hasPassed()] {
        if (!controller.isActive())
            return;
        QWidget *hint = page.showHints(controller.program().hints, controller.hintsShown());
        verdict->setVisible(controller.hasPassed());
        solution->setText(controller.showsSolution() ? Tr::tr("Back to my program")
                                                     : Tr::tr("Show a solution"));
        solution->setVisible((!hasHintLeft(controller) || controller.hasPassed())
                             && controller.program().solution);
        page.setNews(controller.hasPassed() && !hadPassed ? verdict : hint);
    });
    page.addWords([text = controller.page().text] { return text; });
}

QWidget *makeLanguageChoice(Tutor &tutor)
{
    CodePageController &controller = tutor.code();
    if (controller.page().programs.size() == 1)
        return plainLabel(Tr::tr("%1 only").arg(nameOfLanguage(controller.language())), {13},
                          QPalette::PlaceholderText);
    auto *choice = new QComboBox;
    choice->setObjectName(QStringLiteral("lessonLanguage"));
    choice->setAccessibleName(Tr::tr("Language"));
    for (const LessonLanguage &language : kLessonLanguages)
        choice->addItem(QLatin1String(language.name), static_cast<int>(language.language));
    choice->setMinimumWidth(choice->sizeHint().width() + 8);
    ignoreWheel(choice);
    choice->setFocusPolicy(Qt::TabFocus);
    QObject::connect(choice, &QComboBox::activated, choice, [&controller, choice](int index) {
        controller.setLanguage(static_cast<Language>(choice->itemData(index).toInt()));
    });
    const auto refresh = [&controller, choice] {
        if (controller.isActive())
            choice->setCurrentIndex(choice->findData(static_cast<int>(controller.language())));
    };
    QObject::connect(&tutor, &Tutor::changed, choice, refresh);
    refresh();
    return choice;
}

QWidget *makeCodePageTools(Tutor &tutor)
{
    CodePageController &controller = tutor.code();
    QPushButton *hint =
        lessonButton("codeHint", Tr::tr("Hint"), [&controller] { controller.showHint(); });
    auto *more = new QPushButton(Tr::tr("More"));
    QWidget *tools = packed<QHBoxLayout>({hint, more});
    tools->layout()->setSpacing(4);
    more->setMenu(makeMoreMenu(tutor, tools));
    more->setHidden(more->menu()->isEmpty());
    more->setFocusPolicy(Qt::TabFocus);

    const auto refresh = [&controller, hint] {
        if (!controller.isActive())
            return;
        hint->setEnabled(hasHintLeft(controller));
        hint->setHidden(controller.program().hints.isEmpty());
    };
    QObject::connect(&tutor, &Tutor::changed, tools, refresh);
    refresh();
    return tools;
}

} // namespace qs
