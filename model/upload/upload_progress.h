#pragma once

#include "part_states.h"
#include "scenario.h"

#include <QString>

#include <deque>
#include <map>

namespace qs {

/// How far an upload has come, over all of its files.
class UploadProgress : public EventSink
{
public:
    explicit UploadProgress(const Scenario &scenario);

    void record(const Event &event) override;

    /// From 0 to 1, which it reaches only when every file has been confirmed.
    double fraction() const;
    /// `12 MB of 40 MB, 3 MB/s, 9.3 s left`. The speed is that of the last few seconds.
    /// Where nothing moves, it says for how long, and what has failed.
    QString text(Time now) const;

private:
    struct File
    {
        std::int64_t size = 0;
        std::int64_t sent = 0; ///< By the attempt in flight, or the one that was confirmed.
        bool ended = false;
        bool confirmed = false;
    };

    struct Sample
    {
        Time at{};
        std::int64_t moved = 0;
    };

    void update(Time now, File &file, const File &next);
    double speed(Time now) const;

    std::vector<File> m_files;
    std::map<JobId, PartStates> m_inParts;
    std::int64_t m_total = 0;
    std::int64_t m_sent = 0;
    std::int64_t m_left = 0;  ///< Of files that have not ended.
    std::int64_t m_moved = 0; ///< By all attempts.
    std::int64_t m_ended = 0;
    std::int64_t m_confirmed = 0;
    Time m_lastMove{};
    Time m_lastGain{};               ///< When bytes last left, or a file was confirmed.
    Status m_failure = Status::None; ///< Of the latest attempt to fail since then.
    std::deque<Sample> m_samples{Sample()};
};

} // namespace qs
