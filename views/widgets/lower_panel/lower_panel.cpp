#include "lower_panel.h"

#include "appearance.h"
#include "charts.h"
#include "span_marks.h"
#include "summary_text.h"
#include "table_view.h"
#include "waterfall_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

namespace qs {
namespace {

class ChartsView final : public RunView
{
public:
    explicit ChartsView(ViewState &state)
        : RunView(state, "charts", Tr::tr("Charts over time, and the jobs' total times"))
    {}

protected:
    void draw(Canvas &canvas, const Frame &frame) override
    {
        paintCharts(canvas, area(), state().trace(), frame, state().extent());
    }

    std::optional<Time> timeUnder(QPointF point) const override
    {
        return chartTimeAt(area(), point, state().extent());
    }
};

class LegendView final : public QWidget
{
public:
    LegendView(ViewState &state, const QAction *bySlot, Qt::Alignment side)
        : m_state(state), m_bySlot(bySlot), m_side(side)
    {
        connect(&state, &ViewState::changed, this, [this] { update(); });
        connect(bySlot, &QAction::toggled, this, [this] { update(); });
        // A live run can meet a new kind of wait at any time.
        connect(&state.playhead(), &Playhead::moved, this, [this] {
            if (m_state.isGrowing())
                update();
        });
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        if (m_state.runs().isPreview())
            return;
        QPainter painter(this);
        Canvas canvas(painter, themeOf(palette()));
        paintSpanLegend(canvas, rect(), {&m_state.trace()}, m_bySlot->isChecked(), m_side);
    }

private:
    ViewState &m_state;
    const QAction *m_bySlot;
    Qt::Alignment m_side;
};

QString summaryHtml(const ViewState &state)
{
    const Summary *summary = state.summary();
    if (!state.source().summary())
        return Tr::tr("The summary appears when the run ends.");
    if (summary == nullptr)
        return Tr::tr("The summary appears when the run ends. Press End to go there.");
    QString html = QStringLiteral("<table cellpadding=\"3\">");
    for (const auto &[label, value] : summaryRows(*summary))
        html += QStringLiteral("<tr><td><b>%1</b>&nbsp;&nbsp;&nbsp;</td><td>%2</td></tr>")
                    .arg(label.toHtmlEscaped(), value.toHtmlEscaped());
    return html + QLatin1String("</table>");
}

QWidget *summaryPage(ViewState &state)
{
    auto *label = new QLabel;
    label->setObjectName(QStringLiteral("summary"));
    label->setFont(themeFont(14));
    label->setAlignment(Qt::AlignTop);
    label->setContentsMargins(16, 4, 16, 4);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    const auto refresh = [label, &state] { label->setText(summaryHtml(state)); };
    followTypeSize(label, [label] { zoomType(*label); });
    refresh();
    QObject::connect(&state, &ViewState::changed, label, refresh);
    QObject::connect(&state.playhead(), &Playhead::changed, label, refresh);
    auto *page = new QScrollArea;
    page->setAccessibleName(Tr::tr("Summary"));
    page->setFrameShape(QFrame::NoFrame);
    page->setWidgetResizable(true);
    page->setWidget(label);
    return page;
}

} // namespace

LowerPanel::LowerPanel(ViewState &state, QAction *bySlot)
    : m_state(state), m_tabs(new QTabBar), m_pages(new QStackedWidget), m_tools(new QStackedWidget),
      m_legendBelow(packed<QHBoxLayout>({new LegendView(state, bySlot, Qt::AlignLeft)}))
{
    m_tabs->setObjectName(QStringLiteral("tabs"));
    m_tabs->setAccessibleName(Tr::tr("Views of the run"));
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFont(themeFont(kStrongType.pixels, kStrongType.weight));
    m_tools->setFixedHeight(32);
    m_pages->setMinimumHeight(130);
    auto *heading = new QHBoxLayout;
    heading->setContentsMargins(10, 0, 12, 0);
    heading->addWidget(m_tabs);
    heading->addWidget(m_tools, 1);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(heading);
    column->addWidget(m_pages, 1);
    column->addWidget(m_legendBelow);
    m_legendBelow->layout()->setContentsMargins(14, 0, 4, 0);
    m_legendBelow->setFixedHeight(18);
    m_legendBelow->hide();
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, m_tools, &QStackedWidget::setCurrentIndex);

    addWaterfall(bySlot);
    addTab(Tr::tr("Charts"), new ChartsView(state));
    auto *table = new QWidget;
    fillWhenShown(
        table, [this, table, &tools = addTab(Tr::tr("Table"), table)] { fillTable(table, tools); });
    auto *summary = new QWidget;
    addTab(Tr::tr("Summary"), summary);
    fillWhenShown(summary, [this, summary] {
        QWidget *page = summaryPage(m_state);
        packed<QVBoxLayout>({page}, summary)->setFocusProxy(page);
    });
}

void LowerPanel::setWaterfallOnly(bool only)
{
    if (std::exchange(m_isWaterfallOnly, only) == only)
        return;
    m_tabs->setCurrentIndex(0);
    for (int index = 1; index < m_tabs->count(); ++index) {
        m_tabs->setTabVisible(index, !only);
        m_tabActions[index]->setEnabled(!only);
    }
    m_tabs->setExpanding(!only);
    m_tabs->updateGeometry();
    showOnly({{m_tools, !only}, {m_legendBelow, only}});
    layout()->activate();
}

QHBoxLayout &LowerPanel::addTab(const QString &title, QWidget *page)
{
    auto *tools = new QWidget;
    auto *row = new QHBoxLayout(tools);
    row->setContentsMargins({});
    row->setSpacing(4);
    m_tools->addWidget(tools);
    const int index = m_pages->addWidget(page);
    m_tabs->addTab(title);

    auto *action = new QAction(title, this);
    action->setShortcut(Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + index));
    connect(action, &QAction::triggered, this, [this, index, page] {
        emit wanted();
        m_tabs->setCurrentIndex(index);
        page->setFocus();
    });
    m_tabActions << action;
    return *row;
}

void LowerPanel::addWaterfall(QAction *bySlot)
{
    auto *view = new WaterfallView(m_state);
    connect(bySlot, &QAction::toggled, view, &WaterfallView::setBySlot);
    const auto zoomAction = [&](const char *name, const QString &text,
                                const QList<QKeySequence> &keys, const std::function<void()> &act) {
        auto *action = new QAction(text, this);
        action->setObjectName(QLatin1String(name));
        action->setShortcuts(keys);
        connect(action, &QAction::triggered, this, &LowerPanel::wanted);
        connect(action, &QAction::triggered, view, act);
        m_zoomActions << action;
        return action;
    };
    QHBoxLayout &tools = addTab(Tr::tr("Waterfall"), view);
    tools.addWidget(new LegendView(m_state, bySlot, Qt::AlignRight), 1);
    tools.addSpacing(10);
    tools.addWidget(actionButton(bySlot));
    tools.addWidget(
        actionButton(zoomAction("zoomOut", Tr::tr("Zoom out"), {Qt::CTRL | Qt::Key_Minus},
                                [view] { view->zoom(0.5); }),
                     Glyph::Minus));
    tools.addWidget(actionButton(zoomAction("zoomIn", Tr::tr("Zoom in"),
                                            {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
                                            [view] { view->zoom(2); }),
                                 Glyph::Plus));
    zoomAction("zoomFit", Tr::tr("Show the whole run"), {Qt::CTRL | Qt::Key_0},
               [view] { view->fit(); });
}

void LowerPanel::fillTable(QWidget *page, QHBoxLayout &tools)
{
    auto *view = new TableView(m_state);
    packed<QVBoxLayout>({view}, page)->setFocusProxy(view);
    auto *filter = new QLineEdit;
    filter->setObjectName(QStringLiteral("filter"));
    filter->setAccessibleName(Tr::tr("Filter the table"));
    filter->setPlaceholderText(Tr::tr("Filter by name, outcome or status"));
    filter->setMinimumWidth(40);
    filter->setMaximumWidth(240);
    filter->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(filter, &QLineEdit::textChanged, view, &TableView::setFilter);
    auto *kind = new QComboBox;
    kind->setObjectName(QStringLiteral("tableRows"));
    kind->setAccessibleName(Tr::tr("Rows of the table"));
    kind->addItems({Tr::tr("Jobs"), Tr::tr("Attempts")});
    connect(kind, &QComboBox::currentIndexChanged, view,
            [view](int index) { view->setOfAttempts(index == 1); });
    auto *copy = new QAction(Tr::tr("Copy"), this);
    copy->setObjectName(QStringLiteral("copyTable"));
    copy->setToolTip(Tr::tr("Copy the selected rows, or all if none is selected"));
    connect(copy, &QAction::triggered, view, &TableView::copy);

    tools.addStretch(1);
    tools.addWidget(filter, 10);
    tools.addWidget(kind);
    tools.addWidget(actionButton(copy));
}

} // namespace qs
