#include "probe_panel.h"

#include "appearance.h"
#include "flat_style.h"
#include "format.h"
#include "probe_form.h"
#include "probe_view.h"

#include <QApplication>
#include <QHideEvent>
#include <QPointer>

namespace qs {

ProbePanel::ProbePanel(Navigator &navigator)
    : m_navigator(navigator), m_go(new QPushButton),
      m_play(new QPushButton(Tr::tr("Play the scenario"))), m_form(new ProbeForm(m_go)),
      m_heading(new WrappedLabel({}, kStrongType)), m_detail(new WrappedLabel({}, {13})),
      m_view(new ProbeView)
{
    m_go->setObjectName(QStringLiteral("runProbe"));
    m_go->setProperty(FlatStyle::kPrimary, true);
    m_go->setMinimumWidth(130);
    m_play->setObjectName(QStringLiteral("playProbe"));
    m_play->setProperty(FlatStyle::kPrimary, true);
    m_play->setToolTip(
        Tr::tr("Simulates 200 requests to the fitted server. Nothing is sent to the real one."));
    m_heading->setObjectName(QStringLiteral("probeVerdict"));
    m_detail->setObjectName(QStringLiteral("probeBasis"));
    auto *words = new QVBoxLayout;
    words->setSpacing(2);
    for (QLabel *label : {m_heading, m_detail}) {
        label->setMinimumWidth(1);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        words->addWidget(label);
    }
    auto *verdict = new QWidget;
    auto *row = new QHBoxLayout(verdict);
    row->setContentsMargins(20, 10, 14, 8);
    row->addLayout(words, 1);
    row->addWidget(m_play);
    auto *close = new GlyphButton(Glyph::Cross, Tr::tr("Close the probe"));
    connect(close, &QPushButton::clicked, &navigator, &Navigator::toggleProbe);
    row->addWidget(close);
    followTypeSize(this, [verdict] { zoomType(*verdict); });
    packed<QVBoxLayout>({m_form, divider(Qt::Horizontal), verdict, m_view}, this);
    setFocusProxy(m_form);

    connect(m_form, &ProbeForm::edited, this, &ProbePanel::describeOrder);
    connect(m_form, &ProbeForm::entered, m_go, &QPushButton::click);
    connect(m_go, &QPushButton::clicked, this,
            [this] { m_task.isBusy() ? m_task.stop() : start(); });
    connect(m_play, &QPushButton::clicked, &navigator, &Navigator::openProbed);
    connect(&m_task, &Task::failed, this, [this](const QString &message) {
        setRunning(false);
        say(message, {}, true);
    });
    setRunning(false);
    describeOrder();
}

void ProbePanel::hideEvent(QHideEvent *event)
{
    if (!event->spontaneous())
        m_task.stop();
}

// The curves go too, since they would seem to be of what is now in the form.
void ProbePanel::describeOrder()
{
    offer({});
    m_go->setEnabled(false);
    m_view->setReport({}, ProbeBounds().maxLimit, 0);
    const QString question = Tr::tr("How many requests does your server work on at once?");
    if (!m_form->hasAddress()) {
        say(question, Tr::tr("A probe raises the load step by step, and fits a scenario to the "
                             "results. Only probe a server that you are allowed to load-test."));
        return;
    }
    try {
        const ProbeOrder order = m_form->order();
        say(question, announceProbe(order));
        m_view->setReport({}, order.bounds.maxLimit, 0);
        m_go->setEnabled(true);
    } catch (const InputError &error) {
        say(Tr::tr("This cannot be probed yet"), error.message(), true);
    }
}

void ProbePanel::start()
{
    m_order = m_form->order();
    offer({});
    setRunning(true);
    // The panel may go while the probe runs, so its reports come by way of the application.
    const auto tell = [panel = QPointer(this), order = m_order](const LoadRamp &ramp) {
        QMetaObject::invokeMethod(
            qApp, [panel, report = reportOnRamp(ramp, order), limit = ramp.limit()] {
                if (panel)
                    panel->showSoFar(report, limit);
            });
    };
    m_task.start(
        [order = m_order, tell](const Progress &progress) {
            return runProbe(order, {tell, progress});
        },
        [this](ProbeReport report) { finish(std::move(report)); });
    showSoFar({}, 1);
}

void ProbePanel::showSoFar(const ProbeReport &report, int currentLimit)
{
    if (!m_task.isBusy())
        return;
    say(Tr::tr("Measuring %1 at once…").arg(formatCount(currentLimit)), announceProbe(m_order));
    m_view->setReport(report, m_order.bounds.maxLimit, currentLimit);
}

void ProbePanel::finish(ProbeReport report)
{
    m_view->setReport(report.scenario ? report : ProbeReport(), m_order.bounds.maxLimit, 0);
    const bool hasScenario = report.scenario.has_value();
    offer(std::move(report.scenario));
    setRunning(false);
    say(report.finding, report.basis, !hasScenario);
    if (isVisible())
        hasScenario ? m_play->setFocus() : m_form->setFocus();
}

void ProbePanel::offer(std::optional<Scenario> scenario)
{
    m_play->setVisible(scenario.has_value());
    m_navigator.setProbed(std::move(scenario));
}

void ProbePanel::setRunning(bool running)
{
    if (running)
        m_go->setFocus();
    m_form->setLocked(running);
    m_go->setText(running ? Tr::tr("Stop") : Tr::tr("Start the probe"));
}

void ProbePanel::say(const QString &heading, const QString &detail, bool isProblem)
{
    m_heading->setText(heading);
    m_heading->setForegroundRole(isProblem ? QPalette::BrightText : QPalette::WindowText);
    m_detail->setText(detail);
}

} // namespace qs
