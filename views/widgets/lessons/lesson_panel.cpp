#include "lesson_panel.h"

#include "appearance.h"
#include "controls.h"
#include "flat_style.h"
#include "lesson_page.h"

namespace qs {

LessonPanel::LessonPanel(Tutor &tutor)
    : m_tutor(tutor), m_heading(new QVBoxLayout), m_title(plainLabel({}, {19, QFont::DemiBold})),
      m_place(plainLabel({}, kSmallType, QPalette::PlaceholderText)),
      m_scroller(verticalScroller()), m_footer(new QWidget),
      m_back(new QPushButton(Tr::tr("Back"))), m_next(new QPushButton)
{
    m_heading->setSpacing(2);
    m_heading->addWidget(m_place);
    m_heading->addWidget(m_title);

    auto *contents = new QPushButton(Tr::tr("All lessons"));
    auto *row = new QHBoxLayout(m_footer);
    row->setContentsMargins(18, 6, 12, 8);
    for (const auto &[button, name] :
         {std::pair(contents, "allLessons"), {m_back, "back"}, {m_next, "next"}}) {
        button->setObjectName(QLatin1String(name));
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button, button == m_next ? 1 : 0);
    }
    static_cast<QBoxLayout *>(
        packed<QVBoxLayout>({m_scroller, divider(Qt::Horizontal), m_footer}, this)->layout())
        ->insertLayout(0, m_heading);

    connect(contents, &QPushButton::clicked, &tutor, &Tutor::showContents);
    connect(m_back, &QPushButton::clicked, this,
            [this] { m_tutor.turnTo(m_tutor.pageIndex() - 1); });
    connect(m_next, &QPushButton::clicked, &tutor, &Tutor::goOn);
    connect(&tutor, &Tutor::turned, this, &LessonPanel::showPage);
    connect(&tutor, &Tutor::changed, this, &LessonPanel::refresh);
    followTypeSize(this, [this] { fitType(); });
    showPage();
}

void LessonPanel::fitType()
{
    const int width = qRound(350 * typeZoom(*this));
    setMinimumWidth(width);
    setMaximumWidth(isWide() ? QWIDGETSIZE_MAX : width);
    m_title->setWordWrap(!isWide());
    m_title->setSizePolicy(isWide() ? QSizePolicy::Ignored : QSizePolicy::Preferred,
                           QSizePolicy::Preferred);
    m_heading->setStretch(1, isWide() ? 1 : 0);
    m_heading->setDirection(isWide() ? QBoxLayout::RightToLeft : QBoxLayout::TopToBottom);
    m_heading->setContentsMargins(18, isWide() ? 8 : 12, 12, isWide() ? 0 : 6);
    zoomType(*this);
}

void LessonPanel::showPage()
{
    const bool byKeyboard = isWorkedByKeyboard();
    // Later, since one of its own buttons may have turned the page.
    if (QWidget *old = m_scroller->widget()) {
        for (QWidget *control : old->findChildren<QWidget *>())
            control->blockSignals(true); // What is half typed is for a page that has gone.
        m_scroller->takeWidget();
        m_tutor.disconnect(old);
        old->deleteLater();
    }
    if (QWidget *old = std::exchange(m_tools, nullptr)) {
        m_tutor.disconnect(old);
        old->hide();
        old->deleteLater();
    }
    m_page = new LessonPage(m_tutor);
    m_scroller->setWidget(m_page);
    m_newsShown.clear();
    placeTools();
    fitType();
    refresh();

    QList<QWidget *> stops = m_page->findChildren<QWidget *>();
    if (m_tools != nullptr && !isWide())
        stops += m_tools->findChildren<QWidget *>();
    stops += m_footer->findChildren<QWidget *>();
    stops.removeIf([](const QWidget *widget) {
        return (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->inherits("QAbstractItemView");
    });
    for (qsizetype index = 1; index < stops.size(); ++index)
        setTabOrder(stops[index - 1], stops[index]);
    m_firstControl = m_tutor.page() == Tutor::Page::Listing ? m_next : stops.first();
    if (byKeyboard && !isWide())
        m_firstControl->setFocus(Qt::TabFocusReason);
}

void LessonPanel::placeTools()
{
    switch (m_tutor.page()) {
    case Tutor::Page::Listing:
        return;
    case Tutor::Page::Code:
        m_tools = makeCodePageTools(m_tutor);
        static_cast<QBoxLayout *>(m_footer->layout())->insertWidget(0, m_tools, 2, Qt::AlignLeft);
        return;
    case Tutor::Page::Contents:
        m_tools = makeContentsTools(m_tutor);
        break;
    case Tutor::Page::Step:
        m_tools = makeStepTools(m_tutor, [this] {
            if (isWorkedByKeyboard())
                m_next->setFocus(Qt::TabFocusReason);
        });
        break;
    case Tutor::Page::Exercise:
        m_tools = makeExerciseTools(m_tutor);
        break;
    }
    auto *column = static_cast<QBoxLayout *>(layout());
    column->insertWidget(column->indexOf(m_footer), m_tools);
}

void LessonPanel::focusFirstControl()
{
    window()->setAttribute(Qt::WA_KeyboardFocusChange);
    m_firstControl->setFocus(Qt::ShortcutFocusReason);
}

// The focus then follows the lesson. For someone with a mouse it stays on the stage, where Space
// plays and pauses.
bool LessonPanel::isWorkedByKeyboard() const
{
    return isAncestorOf(window()->focusWidget())
           && qobject_cast<QPushButton *>(window()->focusWidget()) != nullptr
           && window()->testAttribute(Qt::WA_KeyboardFocusChange);
}

// What appears at the foot of a page, a verdict or an explanation, must not stay out of sight.
void LessonPanel::showNews()
{
    const auto *news = m_page != nullptr ? qobject_cast<QLabel *>(m_page->news()) : nullptr;
    const QString text = news != nullptr ? news->text() : QString();
    if (std::exchange(m_newsShown, text) == text || news == nullptr)
        return;
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest); // The scroller's, in turn.
    const int buttonUnderIt = isWide() ? m_next->height() + 12 : 6;
    m_scroller->ensureVisible(0, news->geometry().bottom() + buttonUnderIt, 0, 0);
    m_scroller->ensureVisible(0, news->geometry().top(), 0, 6);
}

QString LessonPanel::kindOfPage() const
{
    if (m_tutor.page() == Tutor::Page::Step)
        return m_tutor.step().question.isEmpty() ? Tr::tr("Watch") : Tr::tr("Predict");
    if (m_tutor.page() == Tutor::Page::Exercise)
        return Tr::tr("Find the settings");
    return m_tutor.lesson().hasCodingExercise() ? Tr::tr("Write it") : Tr::tr("The idea in code");
}

void LessonPanel::refresh()
{
    QTimer::singleShot(0, this, &LessonPanel::showNews);
    const Tutor::Page page = m_tutor.page();
    m_footer->setVisible(page != Tutor::Page::Contents);
    if (page == Tutor::Page::Contents) {
        const auto passed = std::ranges::count_if(course(), [this](const LessonEntry &entry) {
            return standingOf(m_tutor.progress().markOf(entry.id), !entry.languages.isEmpty())
                .isSolved;
        });
        m_place->setText(Tr::tr("%1 of %2 passed").arg(passed).arg(course().size()).toUpper());
        m_title->setText(Tr::tr("Lessons"));
        return;
    }

    m_place->setText(Tr::tr("%1 of %2 · %3")
                         .arg(m_tutor.pageIndex() + 1)
                         .arg(m_tutor.pageCount())
                         .arg(kindOfPage())
                         .toUpper());
    m_title->setText(m_tutor.lesson().title);
    m_back->setEnabled(m_tutor.pageIndex() > 0);

    const bool done = m_tutor.isPageDone();
    m_next->setText(!done                                           ? Tr::tr("Skip")
                    : m_tutor.pageIndex() + 1 < m_tutor.pageCount() ? Tr::tr("Next")
                    : m_tutor.nextLessonId().isEmpty()              ? Tr::tr("Finish")
                                                                    : Tr::tr("Next lesson"));
    m_next->setProperty(FlatStyle::kPrimary, done);
    m_next->update();
    // Later, when the button for jumping ahead has been enabled.
    if (m_tutor.isWatching() && isWorkedByKeyboard())
        QTimer::singleShot(0, m_tools, [tools = m_tools] { tools->setFocus(Qt::TabFocusReason); });
}

} // namespace qs
