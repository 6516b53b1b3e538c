#include "capture_fit.h"

#include "closed_loop.h"
#include "fit_text.h"
#include "format.h"

#include <numeric>
#include <unordered_map>

namespace qs {

namespace {

/// Bytes a second while any body was going out; nothing if sending took no time to speak of.
std::optional<double> uplinkOf(const Capture &capture)
{
    std::vector<std::pair<Time, Time>> sendingSpans;
    double bytes = 0;
    double sendingMs = 0;
    double allMs = 0;
    for (const Capture::Row &row : capture.rows()) {
        allMs += toMs(row.service);
        if (row.bytes > 0 && row.sending > Time()) {
            const Time from = row.start + row.blocked;
            sendingSpans.emplace_back(from, from + std::min(row.sending, row.service));
            bytes += row.bytes;
            sendingMs += toMs(row.sending);
        }
    }
    if (sendingMs <= allMs / 20)
        return std::nullopt;
    std::ranges::sort(sendingSpans);
    Time busy{};
    Time until = sendingSpans.front().first;
    for (const auto &[from, to] : sendingSpans) {
        busy += std::max(Time(), to - std::max(from, until));
        until = std::max(until, to);
    }
    return busy > Time()
               ? std::optional(std::clamp(std::round(bytes / toSeconds(busy)), 1.0, kMaxBodyBytes))
               : std::nullopt;
}

// A failure without a status may be a connection that a full server has closed.
Observation::Outcome outcomeOfRow(const Capture::Row &row)
{
    if (row.aborted)
        return Observation::Outcome::Unanswered;
    return row.failed && row.status == 0 ? Observation::Outcome::Refused
                                         : outcomeOfHttp(row.status);
}

bool goesToOneHost(const Capture &capture)
{
    std::unordered_map<std::uint32_t, std::int64_t> counts;
    std::int64_t most = 0;
    for (const Capture::Row &row : capture.rows())
        most = std::max(most, ++counts[row.host]);
    return most * 10 >= capture.size() * 9;
}

using KindsOfRows = std::vector<std::vector<std::uint32_t>>;

/// Requests are of one kind if they have the same name; or, where few names come twice, the same
/// but for its numbers.
KindsOfRows kindsOf(const std::vector<Capture> &captures, bool keepsNumbers = true)
{
    std::unordered_map<std::string, std::uint32_t> kindOfName;
    KindsOfRows kinds;
    std::size_t rows = 0;
    for (const Capture &capture : captures) {
        kinds.emplace_back();
        for (const Capture::Row &row : capture.rows()) {
            std::string name(capture.nameOf(row));
            if (!keepsNumbers)
                std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
            kinds.back().push_back(kindOfName.try_emplace(name, kindOfName.size()).first->second);
            // The fit looks at a sample, in which so many kinds would each be alone.
            if (keepsNumbers && kindOfName.size() > 1000)
                return kindsOf(captures, false);
        }
        rows += kinds.back().size();
    }
    return keepsNumbers && kindOfName.size() * 5 > rows * 3 ? kindsOf(captures, false) : kinds;
}

} // namespace

CaptureFit::CaptureFit(const std::vector<Capture> &captures)
    : m_captures(captures), m_uplink(uplinkOf(captures.front())),
      m_hasOneServer(std::ranges::all_of(captures, goesToOneHost))
{
    const Capture &first = captures.front();
    if (m_hasOneServer && first.facts.hasStarts) {
        const KindsOfRows kinds = kindsOf(captures);
        std::vector<Measurement> measurements;
        for (std::size_t index = 0; index < captures.size(); ++index) {
            std::vector<std::uint32_t> unused;
            measurements.push_back(
                measure(captures[index], kinds[index], index == 0 ? m_rowOfRequest : unused));
        }
        m_fit = fitServer(measurements);
    }

    Measured &measured = m_fit.measured;
    // The few requests with which a loop begins and ends are too little to call a server steady.
    const bool isSteady =
        m_fit.load.isKnown && m_fit.load.model.parameterCount() == 0 && !m_fit.refusals;
    if (measured.basis == Basis::None
        || (isSteady && captures.size() == 1 && findClosedLoop(first.rows())))
        measured.basis = Basis::Assumed;
    if (!first.facts.hasStarts)
        return;
    // The fit's own range leaves out the requests that were refused, and the peak of a burst.
    measured.mostAtOnce = 1;
    for (const Capture &capture : captures) {
        const std::optional<ClosedLoop> loop =
            m_fit.refusals ? findClosedLoop(capture.rows()) : std::nullopt;
        measured.mostAtOnce =
            std::max(measured.mostAtOnce, loop ? loop->users : mostInFlight(capture.rows()));
    }
    measured.leastAtOnce = std::clamp(measured.leastAtOnce, 1, measured.mostAtOnce);
}

Time CaptureFit::servedFor(const Capture::Row &row) const
{
    return m_uplink && row.bytes > 0 ? std::max(Time(), row.service - row.sending) : row.service;
}

Measurement CaptureFit::measure(const Capture &capture, const std::vector<std::uint32_t> &kinds,
                                std::vector<std::uint32_t> &rowOfRequest) const
{
    const Capture::Rows &rows = capture.rows();
    std::vector<Observation> requests;
    for (const Capture::Row &row : rows) {
        requests.push_back(
            {row.end() - servedFor(row), row.end(), outcomeOfRow(row), kinds[requests.size()]});
    }
    rowOfRequest.resize(rows.size());
    std::iota(rowOfRequest.begin(), rowOfRequest.end(), 0U);
    std::ranges::stable_sort(rowOfRequest, {},
                             [&](std::uint32_t row) { return requests[row].start; });

    Measurement measurement{
        {}, capture.wasInOrderOfSending(), capture.facts.timestampResolution == Time()};
    measurement.requests.reserve(rows.size());
    for (const std::uint32_t row : rowOfRequest)
        measurement.requests.push_back(requests[row]);
    return measurement;
}

void CaptureFit::applyTo(Scenario &scenario) const
{
    m_fit.applyTo(scenario);
    scenario.network.uplinkBytesPerSecond = m_uplink;
}

bool CaptureFit::explainsRefusal(const Capture::Row &row) const
{
    return m_fit.refusals && outcomeOfRow(row) == Observation::Outcome::Refused;
}

std::vector<double> CaptureFit::workOfFirst() const
{
    const Capture::Rows &rows = m_captures.front().rows();
    std::vector<double> works;
    for (const Capture::Row &row : rows)
        works.push_back(toMs(servedFor(row)));
    for (std::size_t request = 0; request < m_rowOfRequest.size(); ++request) {
        const std::uint32_t row = m_rowOfRequest[request];
        if (!explainsRefusal(rows[row]))
            works[row] = toMs(fromMs(m_fit.workMs[request]));
    }

    // A refused or aborted request copies the work of the completed ones, in rotation.
    const auto isUnknown = [&](const Capture::Row &row) {
        return explainsRefusal(row) || row.aborted;
    };
    std::vector<double> known;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!isUnknown(rows[row]))
            known.push_back(works[row]);
    }
    for (std::size_t row = 0, lent = 0; row < rows.size() && !known.empty(); ++row) {
        if (isUnknown(rows[row]))
            works[row] = std::max(rows[row].aborted ? works[row] : 0, known[lent++ % known.size()]);
    }
    return works;
}

QString CaptureFit::caveat() const
{
    const Measured &measured = m_fit.measured;
    if (m_fit.refusals && m_fit.refusals->isFromOneBurst) {
        return Tr::tr(
            "All refusals came before any request had ended, so the capture does not show whether "
            "the server limits concurrency or rate. Run \"queuescope probe URL\" to find out.");
    }
    if (m_fit.load.worstError > kRoughFitError) {
        return Tr::tr("The fit is %1% off at some of the measured loads, so treat it as rough. Run "
                      "\"queuescope probe URL\" for more data.")
            .arg(formatNumber(m_fit.load.worstError * 100, 0));
    }
    if (const int load = m_fit.load.mostUncertainLoad; load > 0) {
        return Tr::tr("Other models fit nearly as well, and differ most at %1 at once. Add a "
                      "capture at that concurrency to tell them apart.")
            .arg(formatCount(load));
    }
    if (measured.leastAtOnce > 1 && m_fit.load.model.isProcessorSharing()) {
        return Tr::tr("Nothing was measured below %1 at once. Add a capture of one request at a "
                      "time to cover that.")
            .arg(formatCount(measured.leastAtOnce));
    }
    return Tr::tr("Nothing was measured above %1 at once.").arg(formatCount(measured.mostAtOnce));
}

QString CaptureFit::verdict() const
{
    if (m_fit.measured.basis == Basis::Fitted) {
        return Tr::tr("The server is fitted to %1. %2 %3")
            .arg(plural(std::ssize(m_captures), Tr::tr("the capture"), Tr::tr("%1 captures")),
                 describeServer(m_fit), caveat());
    }
    const QString assumed = Tr::tr("each request is assumed to take the same time under any load");
    if (!m_hasOneServer) {
        return Tr::tr("The requests went to several hosts, so no server is fitted, and %1. Run "
                      "\"queuescope probe URL\" to measure one of them.")
            .arg(assumed);
    }
    if (m_fit.hasUnexplainedRefusals) {
        return Tr::tr("Many requests failed, but the failures do not follow the load, so %1. Run "
                      "\"queuescope probe URL\" to see when the server refuses requests.")
            .arg(assumed);
    }
    const int most = m_fit.measured.mostAtOnce;
    const QString wanted =
        most == 0  ? Tr::tr("import two captures with start times, taken at different concurrency")
        : most < 4 ? Tr::tr("import this together with a capture at 16 at once")
        : m_fit.measured.leastAtOnce > 1 || m_captures.size() == 1
            ? Tr::tr("import this together with a capture of one request at a time")
            : Tr::tr("import longer captures of the same requests");
    return Tr::tr("Nothing here shows how the server behaves under load, so %1. To measure it, %2, "
                  "or run \"queuescope probe URL\".")
        .arg(assumed, wanted);
}

} // namespace qs
