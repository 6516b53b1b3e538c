#include "sleeps.h"

#include "tr.h"

#include <map>

namespace qs {
namespace {

/// A line polls if its sleeps all have one length, are many, and are short beside the others.
/// Returns 0 if none does.
int lineThatPolls(const std::vector<Sleep> &sleeps)
{
    constexpr int kTimesMore = 2;
    constexpr int kTimesShorter = 4;
    std::map<int, std::int64_t> counts;
    for (const Sleep &sleep : sleeps)
        ++counts[sleep.line];
    if (counts.size() < 2)
        return 0;
    const auto [line, count] =
        *std::ranges::max_element(counts, {}, [](const auto &entry) { return entry.second; });
    const Time length = std::ranges::find(sleeps, line, &Sleep::line)->length;
    Time ofOthers{};
    for (const Sleep &sleep : sleeps) {
        if (sleep.line != line)
            ofOthers += sleep.length;
        else if (std::chrono::abs(sleep.length - length) > Time(1))
            return 0;
    }
    const std::int64_t others = std::ssize(sleeps) - count;
    return count >= kTimesMore * others && ofOthers / others >= kTimesShorter * length ? line : 0;
}

} // namespace

std::vector<Sleep> sleepsOf(ProgramSession &session)
{
    std::vector<Sleep> sleeps;
    for (const TimedMessage &held : session.heldMessages()) {
        const auto *slept = std::get_if<protocol::Slept>(&held.message);
        if (slept != nullptr && slept->sleep > 0 && slept->since < held.at)
            sleeps.push_back({slept->sleep, slept->since, held.at - slept->since, slept->line});
    }
    while (const int line = lineThatPolls(sleeps)) {
        std::erase_if(sleeps, [line](const Sleep &sleep) { return sleep.line == line; });
        std::erase_if(session.report().notes,
                      [](const protocol::Note &note) { return note.kind == "polls"; });
        session.report().notes.push_back(
            {"polls", line,
             Tr::tr("These short sleeps only wait for the others, so they count as no jobs.")
                 .toStdString()});
    }
    std::ranges::sort(sleeps, {},
                      [](const Sleep &sleep) { return std::pair(sleep.start, sleep.number); });
    return sleeps;
}

} // namespace qs
