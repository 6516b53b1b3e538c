#pragma once

#include "client_review.h"

#include <QString>

#include <cstdint>
#include <optional>

namespace qs {

/// What a source can do. Callers ask this, and never what kind of source it is.
struct Capabilities
{
    /// What "Start again" does.
    enum class Restart : std::uint8_t {
        RunDocument,
        Replay, ///< Only the playhead goes back.
        Repeat, ///< `Source::repeat` makes the next run.
    };

    /// The events are those of real traffic.
    bool isReal = false;
    /// Events are added in real time, so a command takes effect now and not at the playhead.
    bool grows = false;
    /// The same scenario gives the same run, so it can be kept, or computed again with its past.
    bool isDeterministic = false;
    /// Its scenario is the document's. If not, it only borrows the settings.
    bool showsDocument = true;
    /// The limit and the server can be changed in mid-run.
    bool takesCommands = true;
    /// Though it is not the document's, an event such as an outage can be added, from now on.
    bool takesEvents = false;
    /// Jobs can be held, cancelled and retried.
    bool controlsJobs = true;
    /// The server is our own, so its work is in the trace and its settings apply.
    bool seesServer = true;
    /// No scenario describes its server, so one must be fitted before a sweep.
    bool needsImport = false;
    Restart restart = Restart::RunDocument;
};

/// What the window says of a source. Each is empty if there is nothing to say.
struct SourceTexts
{
    QString titlePrefix = {};
    QString opening = {};              ///< When it starts.
    QString replaying = {};            ///< When "Start again" only replays it.
    QString whyJobsAreFixed = {};      ///< Unless it shows the document.
    QString endAction = {};            ///< The name of the action that leads back to the document.
    QString questionBeforeEnding = {}; ///< If something would be lost.
    QString closing = {};              ///< What really happened, to be read once it has gone.
};

/// Where real traffic goes or comes from, and how it is doing.
struct TrafficStatus
{
    QString where;
    QString figures;
    QString trouble = {};
    QString remark = {};
    bool leavesMachine = false;
    std::optional<double> progress = {}; ///< From 0 to 1.
    std::vector<ClientFinding> findings = {};
};

} // namespace qs
