#include "appearance.h"
#include "choice_button.h"
#include "lesson_page.h"
#include "stage.h"

#include <QPainter>

namespace qs {
namespace {

std::optional<Glyph> markOfOption(const Tutor &tutor, int option)
{
    if (tutor.isRevealed() && option == tutor.step().answer)
        return Glyph::Tick;
    if (option != tutor.prediction())
        return {};
    return tutor.isRevealed() ? Glyph::Cross : Glyph::ChevronRight;
}

QString outcomeOfStep(const Tutor &tutor)
{
    if (!tutor.isRevealed())
        return tutor.prediction() ? Tr::tr("Watch the stage…") : QString();
    return tutor.prediction() == Tutor::kNoGuess       ? QString()
           : tutor.prediction() == tutor.step().answer ? Tr::tr("Right.")
                                                       : Tr::tr("Not quite.");
}

/// All that the stage says before the prediction, or at the key moment once that is revealed.
QString wordsOnStage(const Tutor &tutor)
{
    const ViewState &view = tutor.bench().view();
    Frame frame = frameOf(view);
    frame.time = tutor.isRevealed() ? tutor.step().pause : Time();
    frame.motion = {};
    QImage nowhere(1, 1, QImage::Format_RGB32);
    QPainter painter(&nowhere);
    Canvas canvas(painter, Theme::light());
    QStringList words;
    canvas.noteText = [&words](const QRectF &, const QString &text) {
        // A bare number, such as job 429's, is no term.
        if (std::ranges::any_of(text, [](QChar each) { return each.isLetter(); }))
            words << text;
    };
    paintStage(canvas, {980, 480}, view.trace(), frame);
    return words.join(u'\n');
}

} // namespace

void fillStepPage(LessonPage &page)
{
    Tutor &tutor = page.tutor();
    const LessonStep &step = tutor.step();
    if (!step.intro.isEmpty())
        page.addProse(step.intro);
    if (!step.question.isEmpty())
        page.addProse(step.question, {15, step.intro.isEmpty() ? QFont::Normal : QFont::DemiBold});
    std::vector<ChoiceButton *> options;
    for (int index = 0; index < step.options.size(); ++index) {
        auto *button = options.emplace_back(new ChoiceButton(step.options[index], 6));
        button->setObjectName(QStringLiteral("option%1").arg(index));
        QObject::connect(button, &QPushButton::clicked, &page,
                         [&tutor, index] { tutor.predict(index); });
        page.column().addWidget(button);
    }
    WrappedLabel *heading = page.addText({}, kHeadingType);
    LessonText *text = page.addProse({});
    QPushButton *again =
        lessonButton("askAgain", Tr::tr("Ask me again"), [&tutor] { tutor.askAgain(); });
    page.column().addWidget(again, 0, Qt::AlignLeft);
    heading->setObjectName(QStringLiteral("outcome"));
    text->setObjectName(QStringLiteral("explanation"));
    page.keepFresh([&page, &tutor, options, heading, text, again] {
        for (int index = 0; index < std::ssize(options); ++index)
            options[index]->setMark(markOfOption(tutor, index));
        heading->setText(outcomeOfStep(tutor));
        heading->setVisible(!heading->text().isEmpty());
        text->setSource(tutor.isRevealed() ? tutor.step().text : QString());
        text->setVisible(tutor.isRevealed());
        again->setVisible(tutor.isRevealed() && !options.empty());
        page.setNews(tutor.isRevealed() ? text : nullptr);
    });
    page.addWords([&tutor] {
        const LessonStep &shown = tutor.step();
        return QStringList{tutor.isRevealed() ? shown.text : QString(), shown.intro, shown.question,
                           shown.options.join(u' '), wordsOnStage(tutor)}
            .join(u' ');
    });
}

// A button of its own, since the run may get there by itself just as the user clicks.
QWidget *makeStepTools(Tutor &tutor, const std::function<void()> &afterJump)
{
    QPushButton *jump = lessonButton("jump", Tr::tr("Jump to the key moment"), [&tutor, afterJump] {
        tutor.reveal();
        afterJump();
    });
    const auto refresh = [&tutor, jump] { jump->setEnabled(tutor.prediction().has_value()); };
    QWidget *tools = toolRow({jump});
    tools->setFocusProxy(jump);

    QObject::connect(&tutor, &Tutor::changed, tools, refresh);
    refresh();
    return tools;
}

} // namespace qs
