#include "diagnoses.h"

#include "format.h"

#include <map>

namespace qs {
namespace {

using namespace Qt::StringLiterals;

/// From a job's first request to its last answer.
struct JobSpan
{
    int job;
    Time start;
    Time end;
};

using Batch = std::vector<JobSpan>;

/// Empty if any job starts in a slot that another has freed while a third is still in flight.
std::vector<Batch> batchesOf(const FaultyRun &run)
{
    std::vector<JobSpan> jobs;
    std::map<int, std::size_t> places;
    for (const Exchange &attempt : run.attempts) {
        const auto [place, isNew] = places.try_emplace(attempt.job, jobs.size());
        if (isNew)
            jobs.push_back({attempt.job, attempt.start, attempt.end});
        jobs[place->second].end = attempt.end;
    }
    std::vector<Batch> batches;
    Time firstEnd{};
    Time lastEnd{};
    for (const JobSpan &job : jobs) {
        if (batches.empty() || job.start >= lastEnd) {
            batches.emplace_back();
            firstEnd = lastEnd = job.end;
        } else if (job.start >= firstEnd) {
            return {};
        }
        batches.back().push_back(job);
        firstEnd = std::min(firstEnd, job.end);
        lastEnd = std::max(lastEnd, job.end);
    }
    return batches;
}

/// The one place at which a loop waits for all of several jobs, with the name of what waits.
std::optional<CodeMatch> waitForBatch(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    const QString waits =
        uR"(\b(Promise\.all(?:Settled)?|gather|TaskGroup|ThreadPoolExecutor)\(|\b((?:asyncio|futures)\.wait)\((?!.*FIRST_)|\.(join|result)\(\))"
        uR"(|\b(await)\s+\w+\s*[;\n)}])"_s;
    std::vector<CodeMatch> found;
    for (CodeMatch &wait : outline.findAnywhere(waits, outline.all())) {
        const CodeBlock *function = outline.functionAt(wait.at);
        const std::size_t loops = outline.blocksAround(wait.at, CodeBlock::Kind::Loop).size();
        const auto isRepeated = [&](qsizetype use) {
            return outline.blockAround(use, CodeBlock::Kind::Loop) != nullptr;
        };
        const bool isCalledAgain =
            function != nullptr && !function->name.isEmpty()
            && (outline.has(wordPattern(function->name), function->body)
                || std::ranges::any_of(outline.usesOf(*function), isRepeated));
        // Those that wait for one job need a loop of their own to wait for all.
        const std::size_t needed = wait.captured.size() > 3 ? 2 : 1;
        if (loops + (isCalledAgain ? 1 : 0) >= needed)
            found.push_back({wait.at, {wait.captured.last()}});
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

} // namespace

std::optional<Mistake> findBatches(const FaultyRun &run)
{
    if (!run.symptoms.idles || run.symptoms.neverEnds)
        return std::nullopt;
    const std::vector<Batch> batches = batchesOf(run);
    const std::optional<CodeMatch> wait = waitForBatch(run);
    for (std::size_t next = 1; next < batches.size() && wait; ++next) {
        const auto [fastest, slowest] = std::ranges::minmax(batches[next - 1], {}, &JobSpan::end);
        const JobSpan &waiting = batches[next].front();
        // Otherwise it is a pause between the batches that leaves the slots unused.
        if (slowest.end - fastest.end <= waiting.start - slowest.end)
            continue;
        return run.mistakeAt(
            wait->at, "batches",
            Tr::tr(
                "Each batch waits here for its slowest job. The slot of %1 is free at %2, but %3 "
                "cannot start until %4 ends, at %5. Let each job that ends make room for the "
                "next.")
                .arg(run.nameOf(fastest.job), formatTime(fastest.end), run.nameOf(waiting.job),
                     run.nameOf(slowest.job), formatTime(slowest.end)));
    }
    return std::nullopt;
}

std::optional<Mistake> findOneAtATime(const FaultyRun &run)
{
    const std::vector<Batch> batches = batchesOf(run);
    if (!run.symptoms.idles || run.usualPeak != 1 || batches.size() < 2)
        return std::nullopt;
    // The outermost loop decides: if that one starts several, something else holds them back.
    for (auto step = run.path().rbegin(); step != run.path().rend(); ++step) {
        const std::vector<Repetition> around = run.repetitionsOf(*step);
        if (around.empty())
            continue;
        const std::optional<qsizetype> wait = run.waitIn(around.front(), *step);
        if (!wait)
            return std::nullopt;
        const QString effect =
            Tr::tr("%1 starts only when %2 has ended, and the other slots stay unused")
                .arg(run.nameOf(batches[1].front().job), run.nameOf(batches[0].front().job));
        if (step->call != nullptr && step->host != nullptr && run.outline.isPython()
            && matches(step->host->name, u"^(Thread|submit|to_thread)$"_s)) {
            return run.mistakeAt(
                step->at, "one_at_a_time",
                Tr::tr("%1 is called right here, and not by the thread, so %2. Give "
                       "the thread the function, and its arguments apart.")
                    .arg(asCode(*step->call), effect));
        }
        const bool startsWorkers = run.mentionsLimit(around.front().head);
        return run.mistakeAt(
            *wait, "one_at_a_time",
            (startsWorkers
                 ? Tr::tr("This loop waits for each worker before it starts the next, so the first "
                          "does all the jobs: %1. Start them all first, and wait afterwards.")
                 : Tr::tr("This loop waits for each job before it starts the next, so %1. One such "
                          "loop fills one slot; several can run side by side."))
                .arg(effect));
    }
    return std::nullopt;
}

} // namespace qs
