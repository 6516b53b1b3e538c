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

void putRow(QIODevice &device, std::initializer_list<std::string_view> cells)
{
    std::string row;
    for (const std::string_view cell : cells)
        row.append(cell).push_back(',');
    row.back() = '\n';
    put(device, row);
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
    put(device, "id,name,arrive_ms,start_ms,end_ms,attempts,outcome,status\n");
    for (std::size_t index = 0; index < ledger.jobs().size(); ++index) {
        const JobRow &job = ledger.jobs()[index];
        putRow(device,
               {std::to_string(index + 1), csvText(roster.groupOf(jobAt(index)).name),
                csvMs(job.arrive), csvMs(job.start), csvMs(job.end), std::to_string(job.attempts),
                outcomeName(job.phase), ledger.statusOf(job)});
    }
}

void writeAttemptsCsv(QIODevice &device, const Ledger &ledger)
{
    put(device, "id,attempt,start_ms,end_ms,status\n");
    for (const std::uint32_t index : ledger.attemptsByJob()) {
        const AttemptRow &row = ledger.attempts()[index];
        putRow(device, {std::to_string(number(row.id.job)), std::to_string(row.id.attempt),
                        csvMs(row.start), csvMs(row.end), name(row.status)});
    }
}

} // namespace qs
