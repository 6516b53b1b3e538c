#include "comparison.h"

#include "simulated_source.h"

#include <cassert>

namespace qs {

Comparison::Comparison()
{
    m_runs.push_back(std::make_unique<SimulatedSource>(Scenario()));
}

bool Comparison::isBusy() const
{
    return std::ranges::any_of(m_runs, [](const auto &run) { return run->isBusy(); });
}

std::optional<Time> Comparison::end() const
{
    Time last{};
    for (const auto &run : m_runs) {
        if (!run->summary())
            return std::nullopt;
        last = std::max(last, run->endSoFar({}).at);
    }
    return last;
}

void Comparison::simulate(const Variants &variants, std::size_t shown, Playback playback)
{
    m_isPreview = false;
    showSimulations(variants, shown, playback);
}

void Comparison::preview(const Scenario &scene)
{
    m_isPreview = true;
    showSimulations({scene}, 0, Playback::FromStart);
}

void Comparison::showSimulations(const Variants &variants, std::size_t shown, Playback playback)
{
    assert(shown < variants.size());
    const bool goesOn = playback == Playback::GoesOn && size() == variants.size()
                        && this->shown().capabilities().isDeterministic;
    std::vector<std::optional<TracedRun>> standIns(variants.size());
    for (std::size_t index = 0; goesOn && index < size(); ++index)
        standIns[index] = at(index).traced();

    std::vector<std::unique_ptr<Source>> before = std::exchange(m_runs, {});
    for (const Scenario &variant : variants) {
        const auto same = std::ranges::find_if(before, [&](const std::unique_ptr<Source> &run) {
            return run && run->capabilities().isDeterministic && (run->isBusy() || run->summary())
                   && run->scenario() == variant;
        });
        if (same != before.end()) {
            m_runs.push_back(std::move(*same));
        } else {
            m_runs.push_back(
                std::make_unique<SimulatedSource>(variant, std::move(standIns[size()])));
            start(*m_runs.back());
        }
    }
    before.clear();
    m_shown = shown;
    if (!goesOn)
        emit started();
    emit changed();
}

void Comparison::showOnly(std::unique_ptr<Source> run)
{
    m_isPreview = false;
    m_runs.clear();
    m_runs.push_back(std::move(run));
    m_shown = 0;
    start(*m_runs.front());
    emit started();
    emit changed();
}

void Comparison::show(std::size_t index)
{
    assert(index < size());
    m_shown = index;
    emit changed();
}

void Comparison::start(Source &run)
{
    connect(&run, &Source::changed, this, &Comparison::changed);
    connect(&run, &Source::statusChanged, this, &Comparison::statusChanged);
    connect(&run, &Source::clockSet, this, &Comparison::clockSet);
    connect(&run, &Source::obeyed, this, &Comparison::obeyed);
    connect(&run, &Source::failed, this, &Comparison::failed);
    run.start();
}

} // namespace qs
