#pragma once

#include "source.h"
#include "variants.h"

namespace qs {

/// Whether a change starts the run again, or leaves its past and the playhead as they are.
enum class Playback : std::uint8_t { FromStart, GoesOn };

/// The runs on screen: one for each variant, so usually one. Several are always simulated.
class Comparison final : public QObject
{
    Q_OBJECT

public:
    Comparison();

    std::size_t size() const { return m_runs.size(); }
    const Source &at(std::size_t index) const { return *m_runs.at(index); }
    std::size_t shownIndex() const { return m_shown; }
    /// The one that the stage and the side panel are about.
    const Source &shown() const { return at(m_shown); }
    Source &shown() { return *m_runs[m_shown]; }
    bool isBusy() const;
    /// When the last of them ends. Unset until that is known.
    std::optional<Time> end() const;

    /// Computes only the variants that it does not have already.
    void simulate(const Variants &variants, std::size_t shown, Playback playback);
    /// A scene whose queue is held only so that nothing starts yet.
    void preview(const Scenario &scene);
    bool isPreview() const { return m_isPreview; }
    void showOnly(std::unique_ptr<Source> run);
    void show(std::size_t index);

signals:
    /// From time 0. `changed` follows.
    void started();
    // These are the sources' own.
    void changed();
    void statusChanged();
    void clockSet(qs::RunClock clock);
    void obeyed();
    void failed(const QString &message);

private:
    void showSimulations(const Variants &variants, std::size_t shown, Playback playback);
    void start(Source &run);

    std::vector<std::unique_ptr<Source>> m_runs;
    std::size_t m_shown = 0;
    bool m_isPreview = false;
};

} // namespace qs
