#include "lesson_page.h"

#include "code_edit.h"
#include "glossary.h"

namespace qs {

LessonPage::LessonPage(Tutor &tutor) : m_tutor(tutor), m_column(new QVBoxLayout(this))
{
    constexpr std::array kFillers{fillContentsPage, fillStepPage, fillListingPage, fillCodePage,
                                  fillExercisePage};
    m_column->setContentsMargins(18, 4, 12, 10);
    m_column->setSpacing(8);
    kFillers.at(static_cast<std::size_t>(tutor.page()))(*this);
    m_column->addStretch();
}

WrappedLabel *LessonPage::addText(const QString &text, Type type, QPalette::ColorRole role)
{
    auto *label = new WrappedLabel(text, type, role);
    label->setAlignment(Qt::AlignTop);
    label->setMinimumWidth(1);
    m_column->addWidget(label);
    return label;
}

QLabel *LessonPage::addCode(const QString &code)
{
    QLabel *block = addText({});
    block->setText(code); // As it is, since it may be copied.
    block->setFont(codeFont(13));
    block->setMargin(8);
    block->setAutoFillBackground(true);
    block->setBackgroundRole(QPalette::AlternateBase);
    block->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return block;
}

void LessonPage::addWords(const std::function<QString()> &text)
{
    m_column->addSpacing(4);
    QWidget *line = divider(Qt::Horizontal);
    m_column->addWidget(line);
    WrappedLabel *words = addText({}, {13}, QPalette::PlaceholderText);
    words->setObjectName(QStringLiteral("lessonWords"));
    words->setTextFormat(Qt::RichText);
    keepFresh([text, line, words] {
        constexpr std::size_t kMaxWords = 4;
        std::vector<const Term *> terms = termsIn(text());
        std::ranges::stable_sort(terms, {}, &Term::isCommon);
        terms.resize(std::min(terms.size(), kMaxWords));
        QString html;
        for (const Term *term : terms) {
            html += QStringLiteral("<p style='margin:0 0 5px'><b>%1</b>: %2</p>")
                        .arg(term->name.toHtmlEscaped(), term->meaning.toHtmlEscaped());
        }
        words->setText(html);
        line->setVisible(!html.isEmpty());
    });
}

void LessonPage::keepFresh(const std::function<void()> &refresh)
{
    connect(&m_tutor, &Tutor::changed, this, refresh);
    refresh();
}

QPushButton *lessonButton(const char *name, const QString &text, const std::function<void()> &act)
{
    auto *button = new QPushButton(text);
    button->setObjectName(QLatin1String(name));
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, act);
    return button;
}

QWidget *toolRow(std::initializer_list<QWidget *> buttons)
{
    QWidget *row = packed<QHBoxLayout>(buttons);
    row->layout()->setContentsMargins(18, 6, 12, 0);
    row->layout()->setSpacing(6);
    return row;
}

} // namespace qs
