#pragma once

#include "files.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

#include <QTemporaryFile>

namespace qs::test {

/// Hands `read` the path of a file with these bytes. A refusal is a right answer; any other
/// exception is a finding.
template <typename Read>
int fuzzFile(const std::uint8_t *data, std::size_t size, Read read)
{
    QTemporaryFile file;
    if (!file.open())
        qFatal("there is no temporary file");
    file.write(reinterpret_cast<const char *>(data), static_cast<qint64>(size));
    file.close();
    try {
        read(file.fileName());
    } catch (const InputError &error) {
        if (error.message().isEmpty())
            qFatal("a refusal names no cause");
    }
    return 0;
}

/// What was accepted can be saved, and opens again as the same.
inline void requireRoundTrip(const Scenario &scenario)
{
    const Json saved = scenarioToJson(scenario);
    try {
        if (dumpJson(scenarioToJson(readScenario(parseJson(dumpJson(saved))))) != dumpJson(saved))
            qFatal("it opens as another scenario: %s", dumpJson(saved).c_str());
    } catch (const InputError &error) {
        qFatal("it does not open again: %s", qPrintable(error.message()));
    }
}

} // namespace qs::test
