#include "probe_panel.h"

#include "appearance.h"
#include "client_code.h"
#include "file_prompts.h"
#include "flat_style.h"
#include "format.h"
#include "probe_form.h"
#include "probe_verdict.h"
#include "probe_view.h"

#include <QApplication>
#include <QClipboard>
#include <QHideEvent>
#include <QMenu>

#include <mutex>

namespace qs {

/// Changes to the panel, which the probe adds on its thread and the panel applies on its own.
class ProbePanel::Updates
{
public:
    void add(std::function<void()> update)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.push_back(std::move(update));
    }

    std::vector<std::function<void()>> take()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_waiting, {});
    }

private:
    std::mutex m_mutex;
    std::vector<std::function<void()>> m_waiting;
};

ProbePanel::ProbePanel(Navigator &navigator)
    : m_navigator(navigator), m_go(new QPushButton),
      m_play(new QPushButton(Tr::tr("Play the advice"))),
      m_copy(new QPushButton(Tr::tr("Copy as code"))), m_form(new ProbeForm(m_go)),
      m_verdict(new ProbeVerdict), m_view(new ProbeView)
{
    m_go->setObjectName(QStringLiteral("runProbe"));
    m_go->setProperty(FlatStyle::kPrimary, true);
    m_go->setMinimumWidth(130);
    m_play->setObjectName(QStringLiteral("playProbe"));
    m_play->setProperty(FlatStyle::kPrimary, true);
    m_play->setToolTip(
        Tr::tr("Simulates the advice on the fitted server. Nothing is sent to the real one."));
    m_copy->setObjectName(QStringLiteral("copyAdvice"));
    m_copy->setMenu(new QMenu(m_copy));
    m_copy->menu()->addAction(Tr::tr("&JavaScript"), this,
                              [this] { copyAdvice(Language::JavaScript); });
    m_copy->menu()->addAction(Tr::tr("&Python"), this, [this] { copyAdvice(Language::Python); });
    auto *buttons = new QVBoxLayout;
    buttons->addWidget(m_play);
    buttons->addWidget(m_copy);
    buttons->addStretch();
    auto *verdict = new QWidget;
    verdict->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto *row = new QHBoxLayout(verdict);
    row->setContentsMargins(20, 10, 14, 8);
    row->addWidget(m_verdict, 1);
    row->addLayout(buttons);
    auto *close = new GlyphButton(Glyph::Cross, Tr::tr("Close the probe"));
    connect(close, &QPushButton::clicked, &navigator, &Navigator::toggleProbe);
    row->addWidget(close, 0, Qt::AlignTop);
    followTypeSize(this, [verdict] { zoomType(*verdict); });
    packed<QVBoxLayout>({m_form, divider(Qt::Horizontal), verdict, m_view}, this);
    setFocusProxy(m_form);

    connect(m_form, &ProbeForm::edited, this, &ProbePanel::describeOrder);
    connect(m_form, &ProbeForm::failed, this, [this](const QString &message) {
        m_verdict->complain(Tr::tr("These records cannot be sent"), message);
    });
    connect(m_form, &ProbeForm::entered, m_go, &QPushButton::click);
    connect(m_go, &QPushButton::clicked, this,
            [this] { m_task.isBusy() ? m_task.stop() : start(); });
    connect(m_play, &QPushButton::clicked, &navigator, &Navigator::openProbed);
    connect(&m_task, &Task::failed, this, [this](const QString &message) {
        setRunning(false);
        m_verdict->complain(message, {});
    });
    m_updateTimer.callOnTimeout(this, [this] {
        for (const std::function<void()> &update : m_updates->take())
            update();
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
    m_view->setSteps({}, ProbeBounds().maxLimit, 0);
    const QString question = Tr::tr("How fast can you send to your server, and lose nothing?");
    if (!m_form->hasAddress()) {
        m_verdict->say(
            question,
            {Tr::tr(
                "A probe raises the load step by step, works out a limit, a rate, a timeout and "
                "retries, and tries them. Only probe a server that you are allowed to "
                "load-test.")});
        return;
    }
    try {
        const ProbeOrder order = m_form->order();
        m_verdict->say(question, {announceProbe(order)});
        m_view->setSteps({}, order.bounds.maxLimit, 0);
        m_go->setEnabled(true);
    } catch (const InputError &error) {
        m_verdict->complain(Tr::tr("This cannot be probed yet"), error.message());
    }
}

void ProbePanel::start()
{
    try {
        m_order = m_form->order();
    } catch (const InputError &) {
        describeOrder(); // A file that the form names has changed.
        return;
    }
    if (m_order.requests.changesData() && !askToChangeData(this, announceProbe(m_order)))
        return;
    offer({});
    setRunning(true);
    m_updates = std::make_shared<Updates>();
    const auto tellSteps = [this, updates = m_updates](const std::vector<ProbeStep> &steps,
                                                       int nextLimit) {
        updates->add([this, steps, nextLimit] { showSteps(steps, nextLimit); });
    };
    const auto tellTrial = [this, updates = m_updates](const ClientSettings &advice) {
        updates->add([this, advice] {
            m_verdict->say(Tr::tr("Trying the advice on the server…"), {describePace(advice)});
            m_view->setCurrentLimit(advice.limit);
        });
    };
    m_task.start(
        [order = m_order, tellSteps, tellTrial](const Progress &progress) {
            return runProbe(order, {tellSteps, tellTrial, progress});
        },
        [this](const ProbeReport &report) { finish(report); });
    showSteps({}, 1);
}

void ProbePanel::showSteps(const std::vector<ProbeStep> &steps, int currentLimit)
{
    const bool isRepeat = !steps.empty() && currentLimit <= steps.back().limit;
    m_verdict->say(isRepeat ? Tr::tr("Checking the measurements…")
                            : Tr::tr("Measuring %1 at once…").arg(formatCount(currentLimit)),
                   {announceProbe(m_order)});
    m_view->setSteps(steps, m_order.bounds.maxLimit, currentLimit);
}

void ProbePanel::finish(const ProbeReport &report)
{
    setRunning(false);
    if (report.server) {
        m_view->setResult(report.steps, *report.server);
        offer(report.server->scenario);
        m_verdict->say(report.pace, {report.recovery, report.proof}, report.doubts,
                       report.paragraphs().first());
    } else {
        m_view->setSteps({}, m_order.bounds.maxLimit, 0);
        m_verdict->complain(report.finding, report.quotation);
    }
    if (isVisible())
        report.server ? m_play->setFocus() : m_form->setFocus();
}

void ProbePanel::offer(std::optional<Scenario> scenario)
{
    m_play->setVisible(scenario.has_value());
    m_copy->setVisible(scenario.has_value());
    m_navigator.setProbed(std::move(scenario));
}

void ProbePanel::copyAdvice(Language language) const
{
    const std::optional<Scenario> &scenario = m_navigator.probed();
    if (!scenario)
        return;
    QApplication::clipboard()->setText(
        QString::fromStdString(clientAsProgram(*scenario, language).source));
    m_copy->setMinimumWidth(m_copy->width());
    m_copy->setText(Tr::tr("Copied"));
    QTimer::singleShot(std::chrono::seconds(2), m_copy,
                       [button = m_copy] { button->setText(Tr::tr("Copy as code")); });
}

void ProbePanel::setRunning(bool running)
{
    if (running)
        m_go->setFocus();
    running ? m_updateTimer.start(std::chrono::milliseconds(50)) : m_updateTimer.stop();
    m_form->setLocked(running);
    m_go->setText(running ? Tr::tr("Stop") : Tr::tr("Start the probe"));
}

} // namespace qs
