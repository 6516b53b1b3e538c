#include "field_row.h"
#include "flat_style.h"
#include "lesson_page.h"

namespace qs {
namespace {

QString describeFigures(const Exercise &exercise, const Json &summary)
{
    QStringList figures;
    for (const Goal &goal : exercise.goals) {
        if (const std::optional<double> value = goal.figure.in(summary))
            figures << Tr::tr("%1 %2").arg(goal.figure.label,
                                           formatValue(*value, goal.figure.unit));
    }
    return figures.join(Tr::tr(", "));
}

/// A line for each try: how its settings differ from the start, and the figures of the goals.
QString describeTries(const ExerciseController &controller)
{
    const Exercise &exercise = controller.exercise();
    QStringList lines;
    for (const ExerciseController::Try &each : controller.tries()) {
        QStringList settings;
        for (const Setting &control : exercise.controls) {
            if (const FieldValue value = control.get(each.answer);
                value != control.get(exercise.start))
                settings << Tr::tr("%1 %2").arg(control.field->label,
                                                control.field->range.display(value));
        }

        lines.prepend(
            QStringLiteral("<p style='margin:0 0 4px'><b>%1</b><br>%2</p>")
                .arg((settings.isEmpty() ? Tr::tr("The start") : settings.join(Tr::tr(", ")))
                         .toHtmlEscaped(),
                     describeFigures(exercise, each.summary).toHtmlEscaped()));
    }
    return lines.join(QString());
}

/// Empty if there is nothing to say yet.
QString describeVerdict(const ExerciseController &controller)
{
    const std::optional<Marking> &marking = controller.marking();
    if (!marking) {
        return controller.hasPassedWithAnswer()
                   ? Tr::tr("You have passed this exercise, with these settings.")
               : controller.hasPassed()
                   ? Tr::tr("You have passed this exercise before. Check tries these settings.")
                   : QString();
    }
    if (!marking->passed())
        return (QStringList(Tr::tr("Not yet.")) + marking->shortfalls())
            .join(QStringLiteral("\n· "));
    return Tr::tr(
               "Passed: every goal holds in %1 runs, each with different random delays and errors.")
        .arg(kSeedsPerCheck);
}

void addControls(LessonPage &page, ExerciseController &controller)
{
    for (std::size_t index = 0; index < controller.exercise().controls.size(); ++index) {
        const Setting control = controller.exercise().controls[index];
        auto *row = new FieldRow(*control.field);
        row->setObjectName(QLatin1String("exercise.") + QString::fromStdString(control.path));
        QObject::connect(
            row, &FieldRow::edited, &page,
            [&controller, index](const FieldValue &value) { controller.setControl(index, value); });
        page.column().addWidget(row);
        page.keepFresh(
            [&controller, row, control] { row->setValue(control.get(controller.answer())); });
    }
}

} // namespace

QWidget *makeExerciseTools(Tutor &tutor)
{
    ExerciseController &controller = tutor.settings();
    auto *check = new QPushButton;
    check->setObjectName(QStringLiteral("check"));
    check->setProperty(FlatStyle::kPrimary,
                       true); // It takes the focus, which commits what is being typed.
    QPushButton *hint =
        lessonButton("hint", Tr::tr("Hint"), [&controller] { controller.showHint(); });
    QPushButton *solution = lessonButton("solution", Tr::tr("Show a solution"),
                                         [&controller] { controller.showSolution(); });
    QWidget *tools = toolRow({check, hint, solution});
    hint->setVisible(!controller.exercise().hints.isEmpty());
    solution->setVisible(controller.exercise().solution.has_value());

    QObject::connect(check, &QPushButton::clicked, tools, [&controller] { controller.check(); });
    const auto refresh = [&controller, check, hint, solution] {
        const bool hasHintLeft = controller.hintsShown() < controller.exercise().hints.size();
        check->setText(controller.isChecking() ? Tr::tr("Checking…") : Tr::tr("Check"));
        if (!hasHintLeft && hint->hasFocus())
            check->setFocus(); // Or one Space too many would show the solution.
        solution->setEnabled(!hasHintLeft);
        hint->setEnabled(hasHintLeft);
    };
    QObject::connect(&tutor, &Tutor::changed, tools, refresh);
    refresh();
    return tools;
}

void fillExercisePage(LessonPage &page)
{
    ExerciseController &controller = page.tutor().settings();
    const Exercise &exercise = controller.exercise();
    page.addProse(exercise.text);
    QStringList goals(Tr::tr("Goals"));
    for (const Goal &goal : exercise.goals)
        goals << goal.text();
    page.addText(goals.join(QStringLiteral("\n· ")), {14, QFont::DemiBold}, QPalette::Link);
    WrappedLabel *latest = page.addText({}, {13});
    page.keepFresh([&controller, latest] {
        if (!controller.tries().empty())
            latest->setText(Tr::tr("This run: %1")
                                .arg(describeFigures(controller.exercise(),
                                                     controller.tries().back().summary)));
    });
    addControls(page, controller);

    WrappedLabel *verdict = page.addText({}, kLabelType);
    page.addHints(exercise.hints.size());
    WrappedLabel *triesHeading = page.addText(Tr::tr("Your runs so far"), kLabelType);
    WrappedLabel *tries = page.addText({}, {13});
    verdict->setObjectName(QStringLiteral("lessonVerdict"));
    tries->setObjectName(QStringLiteral("lessonTries"));
    tries->setTextFormat(Qt::RichText);

    page.keepFresh([&page, &controller, verdict, tries, triesHeading,
                    hintsBefore = controller.hintsShown()]() mutable {
        QWidget *hint = page.showHints(controller.exercise().hints, controller.hintsShown());
        tries->setText(describeTries(controller));
        for (QLabel *label : {triesHeading, tries})
            label->setVisible(controller.tries().size() > 1);
        const std::optional<Marking> &marking = controller.marking();
        verdict->setText(describeVerdict(controller));
        verdict->setVisible(!verdict->text().isEmpty());
        verdict->setForegroundRole(marking && !marking->passed() ? QPalette::BrightText
                                                                 : QPalette::LinkVisited);
        const bool hasNewHint =
            std::exchange(hintsBefore, controller.hintsShown()) < controller.hintsShown();
        page.setNews(hasNewHint ? hint : marking ? verdict : nullptr);
    });
    page.addWords([text = exercise.text + u' ' + goals.join(u' ')] { return text; });
}

} // namespace qs
