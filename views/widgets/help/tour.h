#pragma once

#include "controls.h"
#include "tour_guide.h"

#include <QPointer>

#include <map>

namespace qs {

/// The tour's card, which stands under the stage and so covers nothing, and a ring around the part
/// of the window that it describes. The window stays in use meanwhile.
class Tour final : public QWidget
{
    Q_OBJECT

public:
    using Targets = std::map<TourCard::Target, QWidget *>;

    Tour(TourGuide &guide, Targets targets);

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void showCard();
    void fitHeight();
    void placeRing();

    TourGuide &m_guide;
    Targets m_targets;
    QPointer<QWidget> m_ring;
    QLabel *m_title;
    WrappedLabel *m_text;
    QLabel *m_count;
    QPushButton *m_skip;
    QPushButton *m_next;
};

} // namespace qs
