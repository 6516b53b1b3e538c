#include "choice_button.h"
#include "lesson_page.h"

namespace qs {
namespace {

void addExercises(LessonPage &page)
{
    Tutor &tutor = page.tutor();
    for (int index = 0; index < tutor.pageCount(); ++index) {
        const Tutor::Page kind = tutor.pageAt(index);
        if (kind != Tutor::Page::Exercise
            && (kind != Tutor::Page::Code || !tutor.lesson().hasCodingExercise()))
            continue;
        const bool hasPassed = tutor.hasPassed(index);
        auto *button = new ChoiceButton(kindOfPage(tutor, index), 5,
                                        hasPassed ? Tr::tr("passed") : Tr::tr("not passed yet"));
        button->setObjectName(
            QLatin1String(kind == Tutor::Page::Code ? "recap.code" : "recap.settings"));
        if (hasPassed)
            button->setMark(Glyph::Tick);
        QObject::connect(button, &QPushButton::clicked, &page,
                         [&tutor, index] { tutor.turnTo(index); });
        page.column().addWidget(button);
    }
}

} // namespace

void fillRecapPage(LessonPage &page)
{
    const Tutor &tutor = page.tutor();
    page.addProse(tutor.lesson().recap)->setObjectName(QStringLiteral("recap"));
    page.column().addSpacing(4);
    addExercises(page);
    if (const auto next = std::ranges::find(course(), tutor.nextLessonId(), &LessonEntry::id);
        next != course().end())
        page.addText(Tr::tr("Next lesson: %1").arg(next->title), {14}, QPalette::PlaceholderText)
            ->setObjectName(QStringLiteral("nextLessonTitle"));
    page.addWords([text = tutor.lesson().recap] { return text; });
}

} // namespace qs
