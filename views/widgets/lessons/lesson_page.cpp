#include "lesson_page.h"

#include "glossary.h"

namespace qs {

LessonPage::LessonPage(Tutor &tutor) : m_tutor(tutor), m_column(new QVBoxLayout(this))
{
    constexpr std::array kFillers{fillContentsPage, fillStepPage,     fillListingPage,
                                  fillCodePage,     fillExercisePage, fillRecapPage};
    m_column->setContentsMargins(18, 4, 12, 10);
    m_column->setSpacing(8);
    kFillers.at(static_cast<std::size_t>(tutor.page()))(*this);
    m_column->addStretch(1);
}

WrappedLabel *LessonPage::addText(const QString &text, Type type, QPalette::ColorRole role)
{
    auto *label = new WrappedLabel(text, type, role);
    label->setAlignment(Qt::AlignTop);
    label->setMinimumWidth(1);
    m_column->addWidget(label);
    return label;
}

LessonText *LessonPage::addProse(const QString &text, Type type)
{
    auto *prose = new LessonText(text, type);
    m_column->addWidget(prose);
    return prose;
}

void LessonPage::addHints(qsizetype count)
{
    for (qsizetype number = 1; number <= count; ++number) {
        auto *text = m_hints.emplace_back(new LessonText({}, {14}));
        text->setObjectName(QStringLiteral("hint%1").arg(number));
        QWidget *hint =
            packed<QVBoxLayout>({plainLabel(Tr::tr("Hint %1 of %2").arg(number).arg(count),
                                            {13, QFont::DemiBold}, QPalette::Link),
                                 text});
        hint->layout()->setContentsMargins(0, 3, 0, 0);
        hint->layout()->setSpacing(2);
        m_column->addWidget(hint);
        hint->hide();
    }
}

QWidget *LessonPage::showHints(const QStringList &hints, int shown)
{
    QWidget *last = nullptr;
    for (int index = 0; index < std::ssize(m_hints); ++index) {
        m_hints[index]->setSource(index < shown ? hints.value(index) : QString());
        m_hints[index]->parentWidget()->setVisible(index < shown);
        if (index < shown)
            last = m_hints[index]->parentWidget();
    }
    return last;
}

void LessonPage::addWords(const std::function<QString()> &text)
{
    m_column->addSpacing(4);
    QWidget *line = divider(Qt::Horizontal);
    m_column->addWidget(line);
    WrappedLabel *words = addText({}, {13}, QPalette::PlaceholderText);
    words->setObjectName(QStringLiteral("lessonWords"));
    words->setTextFormat(Qt::RichText);
    const auto refresh = [text, line, words] {
        constexpr std::size_t kMaxWords = 8;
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
    };
    keepFresh(refresh);
    connect(&m_tutor, &Tutor::runReady, this, refresh);
}

void LessonPage::keepFresh(const std::function<void()> &refresh)
{
    connect(&m_tutor, &Tutor::changed, this, refresh);
    refresh();
}

QString kindOfPage(const Tutor &tutor, int index)
{
    switch (tutor.pageAt(index)) {
    case Tutor::Page::Step:
        return tutor.lesson().steps.at(index).question.isEmpty() ? Tr::tr("Watch")
                                                                 : Tr::tr("Predict");
    case Tutor::Page::Exercise:
        return Tr::tr("Find the settings");
    case Tutor::Page::Recap:
        return Tr::tr("Recap");
    default:
        return tutor.lesson().hasCodingExercise() ? Tr::tr("Write it") : Tr::tr("The idea in code");
    }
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
