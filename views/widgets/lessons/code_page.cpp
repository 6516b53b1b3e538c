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
    return controller.hintsShown() < controller.program().hints.size() && !controller.hasPassed()
           && !controller.showsSolution();
}

QComboBox *makeLanguageChoice(CodePageController &controller)
{
    auto *choice = new QComboBox;
    choice->setObjectName(QStringLiteral("lessonLanguage"));
    choice->setAccessibleName(Tr::tr("Language"));
    for (const LessonLanguage &language : kLessonLanguages) {
        if (controller.page().programs.contains(language.language))
            choice->addItem(QLatin1String(language.name), static_cast<int>(language.language));
    }
    ignoreWheel(choice);
    QObject::connect(choice, &QComboBox::activated, choice, [&controller, choice](int index) {
        controller.setLanguage(static_cast<Language>(choice->itemData(index).toInt()));
    });
    return choice;
}

QMenu *makeMoreMenu(Tutor &tutor, QWidget *owner)
{
    auto *menu = new QMenu(owner);
    for (const Listing &listing : tutor.lesson().listings)
        menu->addAction(Tr::tr("The idea in %1").arg(listing.language), owner,
                        [owner, listing] { showListing(owner, listing); });
    if (tutor.lesson().hasCodingExercise()) {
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
        page.addCode(listing.code);
    }
}

void fillCodePage(LessonPage &page)
{
    CodePageController &controller = page.tutor().code();
    page.column().setSpacing(5);
    for (const QString &paragraph : controller.page().text.split(u'\n', Qt::SkipEmptyParts))
        page.addText(paragraph, {14});
    std::vector<WrappedLabel *> hints;
    for (int hint = 0; hint < controller.program().hints.size(); ++hint) {
        hints.push_back(page.addText({}, {14}, QPalette::Link));
        hints.back()->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QLabel *verdict =
        page.addText(Tr::tr("You have passed this exercise."), kLabelType, QPalette::LinkVisited);
    verdict->setObjectName(QStringLiteral("codeVerdict"));
    // Not in the place of Hint, where one click too many would give the answer away.
    QPushButton *solution = lessonButton("codeSolution", {}, [&controller] {
        controller.showSolution(!controller.showsSolution());
    });
    page.column().addWidget(solution, 0, Qt::AlignLeft);
    page.keepFresh([&page, &controller, hints, verdict, solution] {
        if (!controller.isActive())
            return;
        for (int hint = 0; hint < std::ssize(hints); ++hint) {
            hints[hint]->setText(
                Tr::tr("Hint %1. %2").arg(hint + 1).arg(controller.program().hints.value(hint)));
            hints[hint]->setVisible(hint < controller.hintsShown());
        }
        verdict->setVisible(controller.hasPassed());
        solution->setText(controller.showsSolution() ? Tr::tr("Back to my program")
                                                     : Tr::tr("Show a solution"));
        solution->setVisible(!hasHintLeft(controller) && controller.program().solution);
        page.setNews(controller.hasPassed()        ? verdict
                     : controller.hintsShown() > 0 ? hints[controller.hintsShown() - 1]
                                                   : nullptr);
    });
    page.addWords([text = controller.page().text] { return text; });
}

QWidget *makeCodePageTools(Tutor &tutor)
{
    CodePageController &controller = tutor.code();
    QComboBox *language = makeLanguageChoice(controller);
    QPushButton *hint =
        lessonButton("codeHint", Tr::tr("Hint"), [&controller] { controller.showHint(); });
    auto *more = new QPushButton(Tr::tr("More"));
    QWidget *tools = packed<QHBoxLayout>({language, hint, more});
    tools->layout()->setSpacing(6);
    more->setMenu(makeMoreMenu(tutor, tools));
    more->setHidden(more->menu()->isEmpty());
    for (QWidget *control : std::initializer_list<QWidget *>{language, hint, more})
        control->setFocusPolicy(Qt::TabFocus);

    const auto refresh = [&controller, language, hint] {
        if (!controller.isActive())
            return;
        language->setCurrentIndex(language->findData(static_cast<int>(controller.language())));
        hint->setEnabled(hasHintLeft(controller));
        hint->setHidden(controller.program().hints.isEmpty());
    };
    QObject::connect(&tutor, &Tutor::changed, tools, refresh);
    refresh();
    return tools;
}

} // namespace qs
