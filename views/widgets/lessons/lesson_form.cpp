#include "lesson_form.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRegularExpression>

namespace qs {

using Form = LessonDraft::Form;

LessonForm::LessonForm(LessonDraft &draft, std::string pointer)
    : m_draft(draft), m_pointer(std::move(pointer)), m_rows(new QFormLayout(this))
{
    m_rows->setContentsMargins({});
    m_rows->setVerticalSpacing(4);
}

void LessonForm::addField(const char *key, Form form, int lines, const QString &label,
                          const QString &example)
{
    const std::string pointer = m_pointer + '/' + key;
    const auto write = [this, pointer, form](const QString &text) {
        m_draft.setText(pointer, form, text);
        emit edited();
    };
    QWidget *field = nullptr;
    if (lines == 1) {
        auto *entry = new QLineEdit(m_draft.text(pointer));
        entry->setPlaceholderText(example);
        connect(entry, &QLineEdit::textEdited, this, write);
        field = entry;
    } else {
        auto *entry = new QPlainTextEdit(m_draft.text(pointer));
        entry->setPlaceholderText(example);
        entry->setTabChangesFocus(true);
        entry->setMinimumHeight(entry->fontMetrics().lineSpacing() + 16);
        entry->setMaximumHeight(lines * entry->fontMetrics().lineSpacing() + 16);
        connect(entry, &QPlainTextEdit::textChanged, this,
                [entry, write] { write(entry->toPlainText()); });
        field = entry;
    }
    field->setObjectName(QLatin1String("lessonField.") + QLatin1String(key));
    m_rows->addRow(label, field);
}

QString LessonForm::inItsWords(const QString &message)
{
    static const QRegularExpression place(
        QStringLiteral(R"(^(?:steps\.(\d+)|exercise)(?:\.(\w+))?(?:\.\d+)?: )"));
    const QRegularExpressionMatch match = place.match(message);
    if (!match.hasMatch())
        return message;
    const bool isStep = match.hasCaptured(1);
    const QHash<QString, QString> labels{
        {QStringLiteral("text"), isStep ? Tr::tr("explanation") : Tr::tr("task")},
        {QStringLiteral("intro"), Tr::tr("introduction")},
        {QStringLiteral("question"), Tr::tr("prediction")},
        {QStringLiteral("answer"), Tr::tr("right option")},
        {QStringLiteral("pause_ms"), Tr::tr("pause")},
        {QStringLiteral("claims"), Tr::tr("facts to verify")}};
    const QString page =
        isStep ? Tr::tr("Step %1").arg(match.captured(1).toInt() + 1) : Tr::tr("Exercise");
    const QString field = labels.value(match.captured(2), match.captured(2));
    return Tr::tr("%1: %2").arg(field.isEmpty() ? page : Tr::tr("%1, %2").arg(page, field),
                                message.mid(match.capturedEnd()));
}

LessonForm *LessonForm::ofTitle(LessonDraft &draft)
{
    auto *form = new LessonForm(draft, {});
    form->addField("title", Form::Text, 1, Tr::tr("Title"), {});
    form->addField("id", Form::Text, 1, Tr::tr("Id"),
                   Tr::tr("Small letters, digits and hyphens. Progress is kept under it."));
    form->addField("recap", Form::Text, 10, Tr::tr("Recap"),
                   Tr::tr("Optional: what to remember, on the last page. Each line is a paragraph, "
                          "and `backticks` set code."));
    return form;
}

LessonForm *LessonForm::ofStep(LessonDraft &draft, int index)
{
    auto *form = new LessonForm(draft, "/steps/" + std::to_string(index));
    form->addField("intro", Form::Text, 2, Tr::tr("Introduction"),
                   Tr::tr("Optional. {client.limit} becomes the run's own figure."));
    form->addField("question", Form::Text, 2, Tr::tr("Prediction"),
                   Tr::tr("Optional. Without a question, the step plays at once."));
    form->addField("options", Form::Lines, 4, Tr::tr("Options"), Tr::tr("One on each line"));
    form->addField("answer", Form::Number, 1, Tr::tr("Right option"),
                   Tr::tr("1 for the first option, 2 for the second…"));
    form->addField("text", Form::Text, 3, Tr::tr("Explanation"),
                   Tr::tr("Shown at the pause. {ok} and {failed} become counts of jobs, and "
                          "{makespan_ms} the run time."));
    form->addField("pause_ms", Form::Number, 1, Tr::tr("Pause at, ms"), Tr::tr("The end"));
    form->addField("claims", Form::Lines, 2, Tr::tr("Facts to verify"),
                   Tr::tr("Optional. Preview says if one is not so, such as: failed=0"));
    return form;
}

LessonForm *LessonForm::ofExercise(LessonDraft &draft)
{
    auto *form = new LessonForm(draft, "/exercise");
    form->addField("text", Form::Text, 3, Tr::tr("Task"), Tr::tr("What the student is to achieve"));
    form->addField("goals", Form::Lines, 3, Tr::tr("Goals"),
                   Tr::tr("One on each line, such as: run time <= 8 s, or: failed jobs <= 0"));
    form->addField(
        "controls", Form::Lines, 3, Tr::tr("Controls"),
        Tr::tr("The fields that may change, one on each line. Taking a solution fills them in."));
    form->addField("hints", Form::Lines, 3, Tr::tr("Hints"), Tr::tr("Optional, one on each line"));
    return form;
}

} // namespace qs
