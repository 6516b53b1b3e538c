#include "tour.h"

#include "appearance.h"
#include "flat_style.h"
#include "tr.h"

#include <QEvent>
#include <QTimer>

namespace qs {
namespace {

class TourRing final : public QWidget
{
public:
    explicit TourRing(QWidget *parent) : QWidget(parent)
    {
        setObjectName(QStringLiteral("tourRing"));
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        Canvas canvas(painter, themeOf(palette()));
        canvas.box(QRectF(rect()).adjusted(2, 2, -2, -2), 10, {}, QPen(canvas.theme.marker, 3));
    }
};

} // namespace

Tour::Tour(TourGuide &guide, Targets targets)
    : m_guide(guide), m_targets(std::move(targets)), m_title(plainLabel({}, kStrongType)),
      m_text(new WrappedLabel({}, kBodyType)),
      m_count(plainLabel({}, kSmallType, QPalette::PlaceholderText)),
      m_skip(new QPushButton(Tr::tr("End the tour"))), m_next(new QPushButton)
{
    setObjectName(QStringLiteral("tour"));
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_text->setAlignment(Qt::AlignTop);
    m_skip->setObjectName(QStringLiteral("skipTour"));
    m_next->setObjectName(QStringLiteral("tourNext"));
    m_next->setProperty(FlatStyle::kPrimary, true);
    QWidget *buttons = packed<QVBoxLayout>({m_next, m_skip});
    buttons->layout()->setSpacing(4);
    for (QPushButton *button : {m_skip, m_next}) {
        button->setFocusPolicy(Qt::TabFocus);
        button->setFixedWidth(116);
    }
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(20, 12, 14, 12);
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(4);
    grid->addWidget(m_title, 0, 0);
    grid->addWidget(m_count, 0, 1);
    grid->addWidget(m_text, 1, 0, 1, 2);
    grid->addWidget(buttons, 0, 2, 2, 1, Qt::AlignBottom);
    grid->setColumnStretch(0, 1);

    connect(m_skip, &QPushButton::clicked, &guide, &TourGuide::skip);
    connect(m_next, &QPushButton::clicked, &guide, &TourGuide::goOn);
    connect(&guide, &TourGuide::turned, this, &Tour::showCard);
    for (const auto &[name, target] : m_targets)
        target->installEventFilter(this);
    showCard();
}

void Tour::showCard()
{
    const TourCard &card = tourCards()[m_guide.cardIndex()];
    m_title->setText(card.title);
    m_text->setText(card.text);
    m_count->setText(Tr::tr("%1 of %2").arg(m_guide.cardIndex() + 1).arg(tourCards().size()));
    m_next->setText(m_guide.isAtLastCard() ? Tr::tr("Open Home") : Tr::tr("Next"));
    placeRing();
}

// As high as the longest card needs, so that the stage keeps its size from one card to the next.
void Tour::fitHeight()
{
    int highest = 0;
    for (const TourCard &card : tourCards())
        highest =
            std::max(highest, WrappedLabel(card.text, kBodyType).heightForWidth(m_text->width()));
    m_text->setFixedHeight(highest);
}

void Tour::placeRing()
{
    const QWidget *target = m_targets.at(tourCards()[m_guide.cardIndex()].target);
    if (!isVisible() || !target->isVisible()) {
        delete m_ring;
        return;
    }
    if (m_ring == nullptr)
        m_ring = new TourRing(window());
    const QRect aim(target->mapTo(window(), QPoint()), target->size());
    const QMargins gap = aim.height() > height() ? QMargins(3, 3, 3, 3) : QMargins(9, 5, 9, 5);
    m_ring->setGeometry((aim + gap) & window()->rect());
    m_ring->show();
    m_ring->raise();
}

bool Tour::event(QEvent *event)
{
    if (event->type() == QEvent::Resize)
        fitHeight();
    eventFilter(this, event);
    return QWidget::event(event);
}

// Later, when the layouts have put everything in its place.
bool Tour::eventFilter(QObject * /*watched*/, QEvent *event)
{
    constexpr std::array kMoves{QEvent::Resize, QEvent::Move, QEvent::Show, QEvent::Hide};
    if (std::ranges::count(kMoves, event->type()) > 0)
        QTimer::singleShot(0, this, &Tour::placeRing);
    return false;
}

void Tour::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    canvas.box(QRectF(rect()).adjusted(1, 1, -1, -1), 10, canvas.theme.card,
               QPen(canvas.theme.marker, 2));
}

} // namespace qs
