#include "tour_guide.h"

#include "tr.h"

#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kTourSeenKey("tourSeen");

bool hasJobInFlight(const Trace &trace, Position position)
{
    return trace.count(Gauge::InFlight, position) > 0;
}

bool hasFullSlotsAndQueue(const Trace &trace, Position position)
{
    return trace.count(Gauge::Queued, position) > 0
           && trace.count(Gauge::InSlot, position) >= trace.count(Gauge::Limit, position);
}

bool hasJobsInEveryPlace(const Trace &trace, Position position)
{
    return hasJobInFlight(trace, position) && trace.count(Gauge::Queued, position) > 1
           && trace.count(Gauge::Ok, position) + trace.count(Gauge::Failed, position) > 1;
}

std::optional<Time> middleOfBestGap(const Trace &trace, bool (*holds)(const Trace &, Position))
{
    constexpr Position kMaxSearchedEvents = 20'000; // The window waits for this search.
    std::optional<Time> middle;
    double best = 0;
    for (Position position = 1; position < std::min(trace.size(), kMaxSearchedEvents); ++position) {
        const Time from = trace.event(position - 1).at;
        const Time gap = trace.event(position).at - from;
        const double worth = toMs(gap) * std::max(1, trace.count(Gauge::Queued, position));
        if (worth > best && holds(trace, position)) {
            best = worth;
            middle = from + gap / 2;
        }
    }
    return middle;
}

} // namespace

const std::vector<TourCard> &tourCards()
{
    using Target = TourCard::Target;
    static const std::vector<TourCard> cards{
        {Target::Stage, Tr::tr("Each numbered disc is a job, such as an upload"),
         Tr::tr("It waits in the queue, moves into a free slot, and then goes to Done, or back to "
                "wait for a retry. Click one to see why it waits or how it ended."),
         hasJobsInEveryPlace},
        {Target::Settings, Tr::tr("The limit is the number of slots"),
         Tr::tr("While every slot is taken, the other jobs wait. Raise the limit, and the "
                "next one moves in. Point at any word that you do not know."),
         hasFullSlotsAndQueue},
        {Target::TimeBar, Tr::tr("The run is paused while you read"),
         Tr::tr("Space plays and pauses it. Drag the knob to go back or ahead, or step with the "
                "arrow keys."),
         hasFullSlotsAndQueue},
        {Target::AllControls, Tr::tr("There is more when you want it"),
         Tr::tr("This button shows the other settings, such as retries and timeouts, and charts "
                "of the whole run. Whatever you use stays on screen."),
         hasFullSlotsAndQueue},
        {Target::Home, Tr::tr("Where next?"),
         Tr::tr("Home leads to the lessons, to more runs like this one, to writing a limiter, "
                "and to measuring a real server."),
         hasFullSlotsAndQueue}};
    return cards;
}

std::optional<Time> momentFor(const TourCard &card, const Trace &trace)
{
    const std::optional<Time> described = middleOfBestGap(trace, card.describes);
    return described ? described : middleOfBestGap(trace, hasJobInFlight);
}

TourGuide::TourGuide(Workbench &bench, Navigator &navigator)
    : m_bench(bench), m_navigator(navigator)
{
    connect(&bench.view(), &ViewState::changed, this, &TourGuide::holdWhenReady);
    navigator.follow(this, [this](const Workspace &workspace) { followWorkspace(workspace); });
}

void TourGuide::offer()
{
    const Workspace &now = m_navigator.workspace();
    if (!QSettings().value(kTourSeenKey).toBool() && now.isAt(Workspace::Side::Settings)
        && now.isAt(Workspace::Page::Run))
        start();
}

void TourGuide::start()
{
    m_navigator.go(&Workspace::startTour);
    // Real traffic would run on behind the paused picture, and a change would come too late for it.
    if (m_bench.mode() == Mode::Live)
        m_bench.setMode(Mode::Simulated);
    showCard(0);
}

void TourGuide::goOn()
{
    if (m_isOn)
        isAtLastCard() ? m_navigator.go(&Workspace::goHome) : showCard(m_card + 1);
}

void TourGuide::showCard(std::size_t index)
{
    m_card = index;
    m_awaitsRun = true;
    holdWhenReady();
    emit turned();
}

void TourGuide::holdWhenReady()
{
    if (!m_awaitsRun || m_bench.runs().isBusy())
        return;
    m_awaitsRun = false;
    Playhead &playhead = m_bench.view().playhead();
    playhead.pause();
    playhead.seek(momentFor(tourCards()[m_card], m_bench.view().trace()).value_or(playhead.time()));
}

void TourGuide::followWorkspace(const Workspace &workspace)
{
    if (!std::exchange(m_isOn, workspace.isTouring()) || m_isOn)
        return;
    m_awaitsRun = false;
    QSettings().setValue(kTourSeenKey, true);
    if (Playhead &playhead = m_bench.view().playhead(); playhead.isPaused())
        playhead.play();
}

} // namespace qs
