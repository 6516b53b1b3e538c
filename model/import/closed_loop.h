#pragma once

#include "capture.h"

namespace qs {

/// A client that keeps so many requests in flight, and starts one as another ends.
struct ClosedLoop
{
    int users = 0;
    Time turnaround{}; ///< From an end to the next start, on average.
    /// If false, each user had a fixed share of the requests, and some had finished long before the
    /// others.
    bool usersStayToTheEnd = true;
};

// The rows of these are in order of start.

/// The most that were open at once, but for overlaps as brief as the rounding of a timestamp.
int concurrencyOf(const Capture::Rows &rows);
/// The same without those that waited inside the client.
int mostInFlight(const Capture::Rows &rows);
/// From the first start to the last end.
Time lengthOf(const Capture::Rows &rows);
std::optional<ClosedLoop> findClosedLoop(const Capture::Rows &rows);

/// Blocks each request until one of its host's connections is free. The rows are in order of start.
void addWaitsForConnections(Capture &capture);

/// Estimates start times for rows whose timestamps are too coarse, and adds a note. The rows are in
/// the order of their file.
void estimateStartTimes(Capture &capture);

} // namespace qs
