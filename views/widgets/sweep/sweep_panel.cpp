#include "sweep_panel.h"

#include "appearance.h"
#include "import.h"
#include "sweep_form.h"
#include "sweep_report.h"
#include "sweep_view.h"
#include "waiting_dialog.h"

#include <QScopedValueRollback>
#include <QThread>

namespace qs {

SweepPanel::SweepPanel(Controller &controller)
    : m_controller(controller), m_form(new SweepForm),
      m_alert(new WrappedLabel({}, kLabelType, QPalette::BrightText)),
      m_verdict(new WrappedLabel({}, {15})), m_basis(new WrappedLabel({}, {13})),
      m_view(new SweepView)
{
    auto *words = new QWidget;
    auto *lines = new QVBoxLayout(words);
    lines->setContentsMargins(20, 8, 20, 2);
    lines->setSpacing(4);
    for (const auto &[label, name] :
         {std::pair(m_alert, "sweepAlert"), {m_verdict, "sweepVerdict"}, {m_basis, "sweepBasis"}}) {
        label->setObjectName(QLatin1String(name));

        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        followTypeSize(this, [zoomed = label] { zoomType(*zoomed); });
        lines->addWidget(label);
    }
    m_view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    packed<QVBoxLayout>({m_form, divider(Qt::Horizontal), words, m_view}, this);
    setFocusProxy(m_form);

    connect(m_form, &SweepForm::submitted, this, &SweepPanel::sweep);
    connect(m_form, &SweepForm::edited, this, [this] {
        m_problem.clear();
        refresh();
    });
    connect(m_view, &SweepView::chosen, this, &SweepPanel::openPoint);
    connect(&controller.bench().document(), &Document::replaced, this, &SweepPanel::forgetResults);
    connect(&controller.bench(), &Workbench::changed, this, [this] {
        if (isVisible())
            refresh();
    });
    forgetResults();
    refresh();
}

const SweepTable &SweepPanel::table() const
{
    return m_view->table();
}

const Source *SweepPanel::runToImport() const
{
    const Source &run = m_controller.bench().source();
    return run.capabilities().needsImport ? &run : nullptr;
}

void SweepPanel::sweep()
{
    m_problem.clear();
    try {
        const std::vector<SweepAxis> axes = m_form->axes();
        const std::vector<Goal> goals = m_form->goals();
        const QPointer<const Source> run = runToImport();
        std::shared_ptr<const Trace> trace = run ? run->lendTrace() : nullptr;
        const bool imports = trace != nullptr;
        const Position events = imports ? trace->size() : 0;
        std::shared_ptr<Sweep> made;
        SweepTable results;
        runBehindDialog(this, Tr::tr("Sweeping"),
                        [&, base = m_controller.scenario(), runs = m_form->runs(),
                         aim = m_form->aim()](const Progress &progress) {
                            // The trace is given back at once, since it cannot grow while it is
                            // lent.
                            const std::optional<Imported> imported =
                                imports ? importTrace(*std::exchange(trace, nullptr), progress)
                                        : Imported{base, {}};
                            if (!imported)
                                return;
                            made =
                                std::make_shared<Sweep>(imported->scenario, axes, runs, goals, aim);
                            made->run(QThread::idealThreadCount(), progress);
                            results = tabulateSweep(*made, FieldNames::Labels);
                        });
        if (!results.points.empty()) {
            m_sweep = made;
            m_entries = m_form->entries();
            m_formSuited = m_form->suited();
            m_isOfImportedRun = imports;
            m_importedRun = run;
            m_importedEvents = events;
            m_verdict->setText((results.headline + u' ' + results.reasons).trimmed());
            m_view->setTable(std::move(results));
        }
    } catch (const InputError &error) {
        m_problem = error.message();
    }
    refresh();
}

void SweepPanel::openPoint(std::size_t point)
{
    Scenario chosen;
    runBehindDialog(this, Tr::tr("Opening"),
                    [&, swept = m_sweep](const Progress &) { chosen = swept->scenarioAt(point); });
    Workbench &bench = m_controller.bench();
    if (m_isOfImportedRun) {
        if (!bench.confirmReplace())
            return;
        const QScopedValueRollback keepsResults(m_isOpeningPoint, true);
        m_isOfImportedRun = false;
        bench.open({chosen}, {.isSaved = false}, Mode::Simulated);
    } else if (chosen == bench.document().scenario()) {
        bench.mode() == Mode::Simulated ? bench.restart() : bench.setMode(Mode::Simulated);
    } else {
        m_controller.edit(
            Tr::tr("opening a point of the sweep"), [&](Scenario &scenario) { scenario = chosen; },
            Playback::FromStart, Mode::Simulated);
    }
    if (bench.mode() == Mode::Simulated)
        emit pointOpened();
}

void SweepPanel::forgetResults()
{
    if (m_isOpeningPoint)
        return;
    m_sweep.reset();
    m_problem.clear();
    m_view->setTable({});
    m_verdict->setText(
        Tr::tr("Try many values of a setting, and find the best that meets your goals."));
}

QString SweepPanel::whyOutdated() const
{
    if (!m_sweep)
        return {};
    const Source *run = runToImport();
    if (m_isOfImportedRun ? run == nullptr || run != m_importedRun : run != nullptr)
        return Tr::tr("Outdated: these results are for a different run.");
    if (m_isOfImportedRun && run->trace().size() != m_importedEvents)
        return Tr::tr("Outdated: there has been more traffic since.");
    if (!m_isOfImportedRun && !m_sweep->holdsFor(m_controller.scenario()))
        return Tr::tr("Outdated: the settings have changed since.");
    return m_form->entries() != m_entries ? Tr::tr("Outdated: the question has changed since.")
                                          : QString();
}

void SweepPanel::refresh()
{
    const Source *run = runToImport();
    // While a result holds, the form offers what it offered for that.
    if (m_sweep && !m_isOfImportedRun && run == nullptr
        && m_sweep->holdsFor(m_controller.scenario()))
        m_form->suit(m_formSuited);
    else if (!m_sweep || !whyOutdated().isEmpty())
        m_form->suit(run != nullptr ? run->trace().scenario() : m_controller.scenario());
    const QString outdated = whyOutdated();
    m_alert->setText(!m_problem.isEmpty() || outdated.isEmpty()
                         ? m_problem
                         : Tr::tr("%1 Run the sweep again.").arg(outdated));
    m_alert->setVisible(!m_alert->text().isEmpty());
    m_view->setOutdated(!outdated.isEmpty());
    m_verdict->setForegroundRole(outdated.isEmpty() ? QPalette::WindowText
                                                    : QPalette::PlaceholderText);

    QStringList basis;
    if (m_sweep ? m_isOfImportedRun : run != nullptr)
        basis << (m_sweep ? plural(
                      m_sweep->base().jobCount(),
                      Tr::tr(
                          "The sweep simulates the 1 request that had ended, and sends nothing."),
                      Tr::tr(
                          "The sweep simulates the %1 requests that had ended, and sends nothing."))
                          : Tr::tr("The sweep simulates the requests of this traffic, and sends "
                                   "nothing."));
    if (m_sweep && table().needsBasis)
        basis << table().basisText;
    m_basis->setText(basis.join(u' '));
    m_basis->setVisible(!basis.isEmpty());
    m_basis->setForegroundRole(table().isInDoubt() && outdated.isEmpty()
                                   ? QPalette::BrightText
                                   : QPalette::PlaceholderText);
}

} // namespace qs
