#include "watch_doubts.h"

#include "format.h"

namespace qs {

void noteDoubtsOfWatch(Scenario &scenario, QStringList doubts, Time end)
{
    const std::size_t obeyed = scenario.commandsUpTo(end).size();
    if (const std::size_t left = scenario.commands.size() - obeyed; left > 0) {
        doubts << plural(
                      static_cast<std::int64_t>(left),
                      Tr::tr("The last request ended at %2, before the timed command at %3."),
                      Tr::tr(
                          "The last request ended at %2, before the %1 timed commands from %3 on."))
                      .arg(formatTime(end), formatTime(scenario.commands[obeyed].at));
    }
    for (const QString &doubt : doubts)
        scenario.measured.doubts.push_back(doubt.toStdString());
}

} // namespace qs
