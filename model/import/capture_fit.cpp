#include "capture_fit.h"

#include "closed_loop.h"
#include "fit_text.h"
#include "format.h"
#include "traffic_text.h"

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

// A failure without a status may be a connection that a full server has closed. One that the client
// brought about is no doing of the server's.
Status failureOf(const Capture::Row &row)
{
    if (!row.failed || row.aborted)
        return Status::None;
    return row.status < 100 ? Status::Dropped : static_cast<Status>(row.status);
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
    if (!captures.front().facts.hasStarts)
        return;
    for (const Capture &capture : captures)
        m_mostAtOnce = std::max(m_mostAtOnce, mostInFlight(capture.rows()));
    if (!m_hasOneServer || std::ranges::any_of(captures, &Capture::hasGuessedStarts))
        return;
    const KindsOfRows kinds = kindsOf(captures);
    for (std::size_t index = 0; index < captures.size(); ++index)
        measure(captures[index], kinds[index]);
    const bool isExact = std::ranges::all_of(m_measurements, &Measurement::hasExactTimes);
    fit(isExact ? fitRefusals(m_measurements) : RefusalRule());
    // Refusals are too brief to show in the peak.
    for (const Capture &capture : captures) {
        if (const auto loop = m_fit.refusals.isOn() ? findClosedLoop(capture.rows()) : std::nullopt)
            m_mostAtOnce = std::max(m_mostAtOnce, loop->users);
    }
}

void CaptureFit::fit(const RefusalRule &refusals)
{
    constexpr int kLeastAtALoad = 8;
    m_fit = fitServer(m_measurements, refusals, kLeastAtALoad);
    // The few requests with which a loop begins and ends are too little to call a server steady.
    // Nor is one steady that stays quick by failing.
    const auto failsOften = [](const Capture &capture) {
        return std::ranges::count(capture.rows(), true, &Capture::Row::failed) * 2 > capture.size();
    };
    if (m_fit.load.model.isSteady() && !refusals.isOn()
        && ((m_captures.size() == 1 && findClosedLoop(m_captures.front().rows()))
            || std::ranges::any_of(m_captures, failsOften)))
        m_fit.load.isKnown = false;
}

void CaptureFit::retreat()
{
    m_hasFailedReplay = true;
    if (m_fit.refusals.isOn()) {
        fit({});
        m_fit.load.isKnown = m_fit.load.isKnown && !m_fit.load.model.isSteady();
    } else {
        m_fit = {};
    }
}

Time CaptureFit::servedFor(const Capture::Row &row) const
{
    return m_uplink && row.bytes > 0 ? std::max(Time(), row.service - row.sending) : row.service;
}

void CaptureFit::measure(const Capture &capture, const std::vector<std::uint32_t> &kinds)
{
    const Capture::Rows &rows = capture.rows();
    const auto startOf = [&](std::uint32_t row) { return rows[row].end() - servedFor(rows[row]); };
    std::vector<std::uint32_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0U);
    if (!std::ranges::is_sorted(order, {}, startOf))
        std::ranges::stable_sort(order, {}, startOf);

    Measurement measurement{
        {}, capture.wasInOrderOfSending(), capture.facts.timestampResolution == Time()};
    measurement.requests.reserve(rows.size());
    for (const std::uint32_t row : order)
        measurement.requests.push_back(
            {startOf(row), rows[row].end(), failureOf(rows[row]), !rows[row].aborted, kinds[row]});
    if (m_measurements.empty())
        m_rowOfRequest = std::move(order);
    m_measurements.push_back(std::move(measurement));
}

Measured CaptureFit::range() const
{
    return {Basis::Assumed, std::min(m_fit.leastLoad(), m_mostAtOnce), m_mostAtOnce};
}

void CaptureFit::applyTo(Scenario &scenario) const
{
    m_fit.applyTo(scenario);
    scenario.network.uplinkBytesPerSecond = m_uplink;
    scenario.measured = range();
    for (const QString &doubt : doubts())
        scenario.measured.doubts.push_back(doubt.toStdString());
    if (isFitted())
        markAsFitted(scenario);
}

bool CaptureFit::explainsRefusal(const Capture::Row &row) const
{
    return m_fit.refusals.explains(failureOf(row));
}

std::vector<double> CaptureFit::workOfFirst() const
{
    const Capture::Rows &rows = m_captures.front().rows();
    std::vector<double> works;
    for (const Capture::Row &row : rows)
        works.push_back(toMs(servedFor(row)));
    for (std::size_t request = 0; request < m_fit.workMs.size(); ++request) {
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

QStringList CaptureFit::doubts() const
{
    QStringList doubts = isFitted() ? doubtsAboutFit(m_fit) : QStringList();
    for (const Capture &capture : m_captures) {
        if (!capture.facts.doubt.isEmpty())
            doubts << capture.facts.doubt;
    }
    if (m_hasFailedReplay)
        doubts << Tr::tr(
            "The model that fitted best did not reproduce the capture, and was given up.");
    if (const int least = range().leastAtOnce;
        least > 1 && isFitted() && !m_fit.load.model.isSteady())
        doubts << Tr::tr("Nothing was measured below %1 at once.").arg(formatCount(least));
    return doubts;
}

QString CaptureFit::describeKnee() const
{
    const std::vector<double> works = workOfFirst();
    const double meanMs =
        std::reduce(works.begin(), works.end()) / static_cast<double>(works.size());
    const int most = std::min(m_mostAtOnce, kMaxLiveConnections * 100);
    const int knee = m_fit.knee(most, meanMs);
    const bool levelsOff =
        m_fit.refusals.isOn() || m_fit.load.model.hasQueue() || knee * 4 <= most * 3;
    return (levelsOff ? Tr::tr("Its knee is at about %1 requests a second.")
                      : Tr::tr("No knee shows up to about %1 requests a second."))
        .arg(formatNumber(std::max(m_fit.throughput(knee, meanMs), m_fit.throughput(most, meanMs)),
                          meanMs > 100 ? 1 : 0));
}

QString CaptureFit::whyAssumed() const
{
    const QString assumed = Tr::tr("each request is assumed to take the same time under any load");
    if (!m_hasOneServer) {
        return Tr::tr("The requests went to several hosts, so no server is fitted, and %1. Run "
                      "\"queuescope probe URL\" to measure one of them.")
            .arg(assumed);
    }
    if (std::ranges::any_of(m_captures, &Capture::hasGuessedStarts)) {
        return Tr::tr(
                   "%1 Timestamps in whole seconds do not show which requests overlapped, so %2. "
                   "To fit the "
                   "server, log milliseconds (nginx: $msec; Apache: %{msec}t), or run \"queuescope "
                   "probe URL\".")
            .arg(describeSlowSeconds(m_captures.front()), assumed)
            .trimmed();
    }
    const QString wanted =
        m_mostAtOnce == 0
            ? Tr::tr("import two captures with start times, taken at different concurrency")
        : m_mostAtOnce < 4 ? Tr::tr("import this together with a capture at 16 at once")
        : m_fit.leastLoad() > 1 || m_captures.size() == 1
            ? Tr::tr("import this together with a capture of one request at a time")
            : Tr::tr("import longer captures of the same requests");
    return Tr::tr("Nothing here shows how the server behaves under load, so %1. To measure it, %2, "
                  "or run \"queuescope probe URL\".")
        .arg(assumed, wanted);
}

QString CaptureFit::verdict() const
{
    const QString finding =
        !isFitted()
            ? whyAssumed()
            : Tr::tr("The server is fitted to %1. %2 %3")
                  .arg(plural(std::ssize(m_captures), Tr::tr("the capture"), Tr::tr("%1 captures")),
                       describeServer(m_fit, range()), describeKnee());
    return (QStringList(finding) + doubts()).join(u' ');
}

} // namespace qs
