#pragma once

#include "faulty_run.h"

// Each of these names one mistake, if the run has its symptom and the text confirms the cause.
// diagnosis.cpp says in which order they are tried.

namespace qs {

// await_mistakes.cpp
std::optional<Mistake> findAwaitOutsideAsync(const FaultyRun &run);
std::optional<Mistake> findPromiseUsedAsValue(const FaultyRun &run);
/// In the function that a lesson's caller has found at fault.
std::optional<Mistake> findUnawaitedInFaultyFunction(const FaultyRun &run);
std::optional<Mistake> findCoroutineNeverRun(const FaultyRun &run);
std::optional<Mistake> findUnawaitedWait(const FaultyRun &run);
std::optional<Mistake> findUnawaitedRequest(const FaultyRun &run);
std::optional<Mistake> findUnawaitedTasks(const FaultyRun &run);
std::optional<Mistake> findFunctionNeverCalled(const FaultyRun &run);

// blocking_mistakes.cpp
std::optional<Mistake> findBusyLoop(const FaultyRun &run);
std::optional<Mistake> findBlockingThatFails(const FaultyRun &run);
std::optional<Mistake> findBlockingThatDelays(const FaultyRun &run);

// limit_mistakes.cpp
std::optional<Mistake> findHardCodedLimit(const FaultyRun &run);
std::optional<Mistake> findLimiterPerJob(const FaultyRun &run);
std::optional<Mistake> findSlotTakenTwice(const FaultyRun &run);
std::optional<Mistake> findCheckThenAct(const FaultyRun &run);
std::optional<Mistake> findLoopWithoutLimit(const FaultyRun &run);

// idle_mistakes.cpp
std::optional<Mistake> findBatches(const FaultyRun &run);
std::optional<Mistake> findOneAtATime(const FaultyRun &run);

// slips.cpp
std::optional<Mistake> findSlipInThread(const FaultyRun &run);
std::optional<Mistake> findListGivenToGather(const FaultyRun &run);
std::optional<Mistake> findMissingGlobal(const FaultyRun &run);

// error_mistakes.cpp
std::optional<Mistake> findSlotLostToError(const FaultyRun &run);
/// The statements in the span that give a slot back, in its own function or in those inside it.
std::vector<CodeMatch> releasesIn(const Outline &outline, CodeSpan span);

} // namespace qs
