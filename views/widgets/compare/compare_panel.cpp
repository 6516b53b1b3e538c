#include "compare_panel.h"

#include "appearance.h"
#include "races.h"
#include "run_view.h"
#include "sentence_bar.h"

#include <QBoxLayout>

namespace qs {
namespace {

class RaceView final : public RunView
{
public:
    RaceView(ViewState &state, const QAction *bySlot)
        : RunView(state, "race", Tr::tr("The variants, side by side")), m_bySlot(bySlot)
    {
        connect(&state, &ViewState::changed, this, [this] { refresh(); });
        connect(bySlot, &QAction::toggled, this, [this] { refresh(); });
        refresh();
    }

protected:
    void draw(Canvas &canvas, const Frame &frame) override
    {
        paintRace(canvas, area().size(), m_race, frame);
    }

    JobId jobUnder(QPointF point) const override
    {
        const auto lane = laneUnder(point);
        return lane ? lane->jobAt(point, state().playhead().time()) : JobId::None;
    }

    std::optional<Time> timeUnder(QPointF point) const override
    {
        const auto lane = laneUnder(point);
        return lane ? lane->playheadAt(point, state().playhead().time(), isScrubbing())
                    : std::nullopt;
    }

    QString tipFor(QPointF point) const override
    {
        const auto lane = laneUnder(point);
        return lane ? explanation(lane->trace, jobUnder(point), state().playhead().time())
                    : QString();
    }

private:
    void refresh()
    {
        m_race = raceOf(state().runs(), m_bySlot->isChecked());
        m_race.edited = state().runs().shownIndex();
        update();
    }

    std::optional<WaterfallGeometry> laneUnder(QPointF point) const
    {
        const Race &race = m_race;
        for (std::size_t lane = 0; lane < race.lanes.size(); ++lane) {
            if (const QRectF place = race.waterfallArea(area().size(), lane); place.contains(point))
                return WaterfallGeometry(place, *race.lanes[lane].trace, race.window());
        }
        return std::nullopt;
    }

    const QAction *m_bySlot;
    Race m_race;
};

} // namespace

Race raceOf(const Comparison &comparison, bool bySlot)
{
    Race race{{}, bySlot};
    if (comparison.size() < 2 || comparison.isBusy() || !comparison.end())
        return race;
    Variants variants;
    for (std::size_t lane = 0; lane < comparison.size(); ++lane)
        variants.push_back(comparison.at(lane).scenario());
    for (const QString &settings : differences(variants)) {
        const Source &run = comparison.at(race.lanes.size());
        race.lanes.push_back({settings, run.lendTrace(), run.summary().value_or(Summary())});
    }
    return race;
}

ComparePanel::ComparePanel(Workbench &bench, const RunActions &runActions, QAction *bySlot,
                           QMenu *races)
    : m_bench(bench), m_add(new QAction(Tr::tr("&Add a variant"), this)),
      m_remove(new QAction(Tr::tr("&Remove this variant"), this)),
      m_ownServers(new QAction(Tr::tr("&Own servers"), this))
{
    for (std::size_t lane = 0; lane < kMaxVariants; ++lane) {
        auto *choose = new QAction(Tr::tr("Edit variant %1").arg(laneLetter(lane)), this);
        choose->setObjectName(QLatin1String("variant") + laneLetter(lane));
        choose->setIconText(laneLetter(lane));
        choose->setCheckable(true);
        choose->setShortcut(static_cast<Qt::Key>(Qt::Key_1 + lane));
        connect(choose, &QAction::triggered, this, [this, lane] { m_bench.chooseVariant(lane); });
        m_choose << choose;
    }
    m_add->setObjectName(QStringLiteral("addVariant"));
    m_remove->setObjectName(QStringLiteral("removeVariant"));
    m_ownServers->setObjectName(QStringLiteral("ownServers"));
    m_ownServers->setCheckable(true);
    m_ownServers->setToolTip(Tr::tr("Let each variant have a server of its own. Otherwise a change "
                                    "to the server is made in all"));
    connect(m_add, &QAction::triggered, this, [this] { addVariant(m_bench); });
    connect(m_remove, &QAction::triggered, this, [this] { removeVariant(m_bench); });
    connect(m_ownServers, &QAction::triggered, this,
            [this](bool on) { setOwnServers(m_bench, on); });
    connect(&bench, &Workbench::changed, this, &ComparePanel::refresh);
    refresh();
    fillWhenShown(this, [this, &runActions, bySlot, races] { build(runActions, bySlot, races); });
}

void ComparePanel::build(const RunActions &runActions, QAction *bySlot, QMenu *races)
{
    auto *tools = new QWidget(this);
    hideWhenPresenting(tools);
    auto *row = new QHBoxLayout(tools);
    row->setContentsMargins(14, 2, 10, 6);
    row->setSpacing(4);
    row->addWidget(plainLabel(Tr::tr("Edit"), {}, QPalette::PlaceholderText));
    row->addSpacing(4);
    for (QAction *choose : m_choose) {
        QPushButton *letter = actionButton(choose);
        letter->setFixedWidth(28);
        row->addWidget(letter);
    }
    row->addSpacing(8);
    row->addWidget(actionButton(m_add, Glyph::Plus));
    row->addWidget(actionButton(m_remove, Glyph::Minus));
    row->addSpacing(8);
    row->addWidget(actionButton(m_ownServers));
    row->addStretch();
    auto *presets = new QPushButton(Tr::tr("Examples"));
    presets->setToolTip(Tr::tr("Ready-made comparisons"));
    presets->setFont(themeFont(13, QFont::Medium));
    presets->setFocusPolicy(Qt::TabFocus);
    presets->setMenu(races);
    row->addWidget(presets);
    row->addWidget(actionButton(bySlot));

    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tools);
    auto *view = new RaceView(m_bench.view(), bySlot);
    setFocusProxy(view);
    column->addWidget(view, 1);
    column->addWidget(divider(Qt::Horizontal));
    column->addWidget(new SentenceBar(m_bench.view(), runActions));
}

void ComparePanel::refresh()
{
    const Comparison &runs = m_bench.runs();
    const bool isOn = runs.size() > 1;
    for (std::size_t lane = 0; lane < kMaxVariants; ++lane) {
        m_choose[static_cast<qsizetype>(lane)]->setVisible(isOn && lane < runs.size());
        m_choose[static_cast<qsizetype>(lane)]->setChecked(lane == runs.shownIndex());
    }
    m_add->setEnabled(isOn && runs.size() < kMaxVariants);
    m_remove->setEnabled(runs.size() > 2);
    m_ownServers->setEnabled(isOn);
    m_ownServers->setChecked(m_bench.document().variants().hasOwnServers());
}

} // namespace qs
