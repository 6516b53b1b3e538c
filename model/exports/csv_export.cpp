#include "csv_export.h"

#include "files.h"

#include <iomanip>
#include <sstream>

namespace qs {
namespace {

std::string csvMs(Time time)
{
    if (time == kNever)
        return {};
    std::string fraction = std::to_string(1000 + time.count() % 1000);
    fraction.front() = '.';
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return std::to_string(time.count() / 1000) + fraction;
}

/// Of `last`, those that are unset are left out.
void putRow(QIODevice &device, std::initializer_list<std::string_view> cells,
            std::initializer_list<std::optional<std::string>> last)
{
    std::string row;
    for (const std::string_view cell : cells)
        row.append(cell).push_back(',');
    for (const std::optional<std::string> &cell : last) {
        if (cell)
            row.append(*cell).push_back(',');
    }
    row.back() = '\n';
    put(device, row);
}

std::optional<std::string> cellIf(bool hasColumn, const std::string &cell)
{
    return hasColumn ? std::optional(cell) : std::nullopt;
}

} // namespace

std::string csvText(std::string text)
{
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string::npos && text.find_first_of("=+-@\t\r\n") == first)
        text.insert(0, 1, '\'');
    // Semicolons and tabs are quoted too, because some spreadsheets split at them.
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos)
        return text;
    std::ostringstream cell;
    cell << std::quoted(text, '"', '"');
    return cell.str();
}

void writeJobsCsv(QIODevice &device, const Ledger &ledger, const Roster &roster)
{
    putRow(device, {"id,name,arrive_ms,start_ms,end_ms,attempts,outcome,status"},
           {cellIf(roster.clients() > 1, "client"), cellIf(ledger.isOfWatch(), "method")});
    for (std::size_t index = 0; index < ledger.jobs().size(); ++index) {
        const JobRow &job = ledger.jobs()[index];
        const std::uint32_t client = roster.clientOf(jobAt(index));
        putRow(device,
               {std::to_string(index + 1), csvText(roster.groupOf(jobAt(index)).name),
                csvMs(job.arrive), csvMs(job.start), csvMs(job.end), std::to_string(job.attempts),
                outcomeName(job.phase), ledger.statusOf(job, client)},
               {cellIf(roster.clients() > 1, std::to_string(client + 1)),
                cellIf(ledger.isOfWatch(), csvText(ledger.methodOf(jobAt(index))))});
    }
}

void writeAttemptsCsv(QIODevice &device, const Ledger &ledger, const Roster &roster)
{
    putRow(device, {"id,attempt,start_ms,end_ms,status"},
           {cellIf(roster.servers() > 1, "server"), cellIf(ledger.hasUpstream(), "injected"),
            cellIf(ledger.hasParts(), "part")});
    for (const std::uint32_t index : ledger.attemptsByJob()) {
        const AttemptRow &row = ledger.attempts()[index];
        const PartNumber part = ledger.partOf(index);
        putRow(device,
               {std::to_string(number(row.id.job)), std::to_string(row.id.attempt),
                csvMs(row.start), csvMs(row.end), name(row.status)},
               {cellIf(roster.servers() > 1, row.server > 0 ? std::to_string(row.server) : ""),
                cellIf(ledger.hasUpstream(), row.isInjected ? "1" : "0"),
                cellIf(ledger.hasParts(), part > 0 ? std::to_string(part) : "")});
    }
}

} // namespace qs
