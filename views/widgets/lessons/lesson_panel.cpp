#include "lesson_panel.h"

#include "appearance.h"
#include "controls.h"
#include "flat_style.h"
#include "lesson_page.h"

#include <QScrollBar>

namespace qs {

LessonPanel::LessonPanel(Tutor &tutor)
    : m_tutor(tutor), m_heading(new QHBoxLayout), m_titles(new QVBoxLayout),
      m_title(plainLabel({}, {19, QFont::DemiBold})),
      m_place(plainLabel({}, kSmallType, QPalette::PlaceholderText)),
      m_scroller(verticalScroller()), m_footer(new QWidget),
      m_back(new QPushButton(Tr::tr("Back"))), m_next(new QPushButton)
{
    m_place->setObjectName(QStringLiteral("lessonPlace"));
    m_titles->addWidget(m_place);
    m_titles->addWidget(m_title);
    m_heading->addLayout(m_titles, 1);

    auto *contents = new QPushButton(Tr::tr("All lessons"));
    auto *row = new QHBoxLayout(m_footer);
    for (const auto &[button, name] :
         {std::pair(contents, "allLessons"), {m_back, "back"}, {m_next, "next"}}) {
        button->setObjectName(QLatin1String(name));
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button, button == m_next ? 1 : 0);
    }
    QWidget *edge = divider(Qt::Horizontal); // Under which the page scrolls away.
    keepRoomWhenHidden(*edge);
    edge->hide();
    connect(m_scroller->verticalScrollBar(), &QScrollBar::valueChanged, edge,
            [edge](int scrolled) { edge->setVisible(scrolled > 0); });
    static_cast<QBoxLayout *>(
        packed<QVBoxLayout>({edge, m_scroller, divider(Qt::Horizontal), m_footer}, this)->layout())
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
    setMaximumWidth(isUnderStage() ? QWIDGETSIZE_MAX : width);
    // The list and a code page need the room more than their titles do.
    const bool isList = m_tutor.page() == Tutor::Page::Contents;
    setUsualTypeSize(*m_title, isUnderStage() ? 16 : 19);
    m_title->setWordWrap(!isUnderStage());
    m_title->setSizePolicy(isUnderStage() ? QSizePolicy::Ignored : QSizePolicy::Preferred,
                           QSizePolicy::Preferred);
    m_titles->setStretch(1, isList ? 1 : 0);
    m_titles->setDirection(isList ? QBoxLayout::RightToLeft : QBoxLayout::TopToBottom);
    m_titles->setSpacing(isUnderStage() ? 0 : 2);
    m_heading->setContentsMargins(18,
                                  isUnderStage() ? 4
                                  : isList       ? 8
                                                 : 12,
                                  12, isUnderStage() || isList ? 3 : 6);
    m_footer->layout()->setContentsMargins(isUnderStage() ? 12 : 18, 6, 12, 8);
    m_footer->layout()->setSpacing(isUnderStage() ? 4 : 6);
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
    for (QWidget *old : {std::exchange(m_tools, nullptr), std::exchange(m_language, nullptr)}) {
        if (old == nullptr)
            continue;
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
    if (m_tools != nullptr && !isUnderStage())
        stops += m_tools->findChildren<QWidget *>();
    stops += m_footer->findChildren<QWidget *>();
    stops.removeIf([](const QWidget *widget) {
        return (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->inherits("QAbstractItemView");
    });
    for (qsizetype index = 1; index < stops.size(); ++index)
        setTabOrder(stops[index - 1], stops[index]);
    const bool isForReading =
        m_tutor.page() == Tutor::Page::Listing || m_tutor.page() == Tutor::Page::Recap;
    m_firstControl = isForReading || (m_tutor.page() == Tutor::Page::Step && m_tutor.isRevealed())
                         ? m_next
                         : stops.first();
    if (byKeyboard && !isUnderStage())
        m_firstControl->setFocus(Qt::TabFocusReason);
}

void LessonPanel::placeTools()
{
    switch (m_tutor.page()) {
    case Tutor::Page::Listing:
    case Tutor::Page::Recap:
        return;
    case Tutor::Page::Code:
        m_language = makeLanguageChoice(m_tutor);
        m_heading->addWidget(m_language);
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
    QWidget *news = m_page != nullptr ? m_page->news() : nullptr;
    const auto *label = qobject_cast<QLabel *>(news);
    const QString text = label != nullptr ? label->text() : QString();
    const bool isSameWidget = std::exchange(m_newsShown, news) == news;
    if ((std::exchange(m_newsText, text) == text && isSameWidget) || news == nullptr)
        return;
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest); // The scroller's, in turn.
    const auto *solution = m_page->findChild<QWidget *>(QStringLiteral("codeSolution"));
    const QWidget *last = solution != nullptr && solution->isVisible() ? solution : news;
    m_scroller->ensureVisible(0, last->geometry().bottom() + 6, 0, 0);
    m_scroller->ensureVisible(0, news->geometry().top(), 0, 6);
}

void LessonPanel::refresh()
{
    QTimer::singleShot(0, this, &LessonPanel::showNews);
    const Tutor::Page page = m_tutor.page();
    m_footer->setVisible(page != Tutor::Page::Contents);
    if (page == Tutor::Page::Contents) {
        const auto passed = std::ranges::count_if(course(), [this](const LessonEntry &entry) {
            return standingOf(m_tutor, entry).isSolved;
        });
        m_place->setText(Tr::tr("%1 of %2 passed").arg(passed).arg(course().size()).toUpper());
        m_place->setForegroundRole(QPalette::PlaceholderText);
        m_title->setText(Tr::tr("Lessons"));
        return;
    }

    const bool hasPassed = m_tutor.hasPassed(m_tutor.pageIndex());
    m_place->setForegroundRole(hasPassed ? QPalette::LinkVisited : QPalette::PlaceholderText);
    m_place->setText((hasPassed ? Tr::tr("%1 of %2 · %3 · passed") : Tr::tr("%1 of %2 · %3"))
                         .arg(m_tutor.pageIndex() + 1)
                         .arg(m_tutor.pageCount())
                         .arg(kindOfPage(m_tutor, m_tutor.pageIndex()))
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
