#pragma once

#include "navigator.h"

namespace qs {

/// One card of the tour.
struct TourCard
{
    enum class Target : std::uint8_t { Stage, Settings, TimeBar, AllControls, Home };

    Target target;
    QString title;
    QString text;
    /// Whether the run shows what the card describes, after the events before `position`.
    bool (*describes)(const Trace &trace, Position position);
};

const std::vector<TourCard> &tourCards();

/// The middle of a gap between events in which the run is as the card describes it: the one in
/// which the most waiting is done. If it never is, a job in flight will do. Unset if there is none.
std::optional<Time> momentFor(const TourCard &card, const Trace &trace);

/// Turns the tour's cards, and holds the run at the moment that each describes.
class TourGuide final : public QObject
{
    Q_OBJECT

public:
    TourGuide(Workbench &bench, Navigator &navigator);

    /// Starts the tour, unless the user has seen it or has turned to something else already.
    void offer();
    void start();
    std::size_t cardIndex() const { return m_card; }
    bool isAtLastCard() const { return m_card + 1 == tourCards().size(); }
    /// To the next card, and from the last to Home. Does nothing unless the tour is on.
    void goOn();
    void skip() { m_navigator.go(&Workspace::endTour); }

signals:
    void turned();

private:
    void showCard(std::size_t index);
    void holdWhenReady();
    void followWorkspace(const Workspace &workspace);

    Workbench &m_bench;
    Navigator &m_navigator;
    std::size_t m_card = 0;
    bool m_isOn = false;
    bool m_awaitsRun = false;
};

} // namespace qs
