#pragma once

#include "ids.h"
#include "timebase.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace qs {

enum class Language : std::uint8_t { JavaScript, Python };

inline constexpr std::int64_t kMaxProgramBytes = 1 << 20;
inline constexpr int kMaxProgramJobs = 1'000'000;
inline constexpr int kMaxProgramClients = 16; ///< Each is a process.
inline constexpr std::size_t kMaxJobsWithMarks = 10'000;

/// One decision of a user who is the scheduler of a program.
struct SchedulerChoice
{
    enum class Kind : std::uint8_t {
        Reply,  ///< The attempt is answered with success.
        Error,  ///< The attempt is answered with an error.
        Timer,  ///< Time moves on to the program's next timer.
        Thread, ///< The thread runs one line.
    };

    Kind kind = Kind::Reply;
    Time at{};
    JobId job = JobId::None;
    std::uint32_t attempt = 0;
    std::uint32_t thread = 0;

    bool operator==(const SchedulerChoice &) const = default;
};

/// A user's own client.
struct Program
{
    std::string name; ///< Of its file, whose ending tells the language.
    std::string source;

    // No file holds these, so a program that was only opened never runs.
    std::string path = {};  ///< Empty if it has no file. Libraries are looked for from there.
    int permit = 0;         ///< Another number each time that the user says Run; until then 0.
    bool runsAlone = false; ///< It lies in a `FreshFolder`, and works there.
    /// Then the `node_modules` beside and above its original, the nearest first.
    std::vector<std::string> libraryFolders = {};
    bool isBeingChecked = false;
    /// An expression that calls its limiter, such as `pool(limit, items, task)`. If it is set, the
    /// program's own work is left out, and Queuescope's caller takes its place.
    std::string call = {};
    std::string caller = {}; ///< In the scenario of a run: that caller's text, if it had one.
    /// The text of a caller that a lesson brings. It takes the place of one that `call` would find.
    std::string lessonCaller = {};
    /// If the user is the scheduler, nothing happens but these, in order of time.
    std::optional<std::vector<SchedulerChoice>> choices = {};

    int lineCount() const
    {
        return static_cast<int>(std::ranges::count(source, '\n'))
               + (source.ends_with('\n') ? 0 : 1);
    }

    /// The text whose lines a run's marks and errors name.
    std::string sourceWithCaller() const
    {
        return caller.empty() ? source : source + (source.ends_with('\n') ? "" : "\n") + caller;
    }

    /// Whether the name has this ending, which is given in small letters, in any letter case.
    bool endsIn(std::string_view ending) const
    {
        return name.size() >= ending.size()
               && std::equal(
                   ending.rbegin(), ending.rend(), name.rbegin(),
                   [](char small, unsigned char own) { return small == std::tolower(own); });
    }

    Language language() const { return endsIn(".py") ? Language::Python : Language::JavaScript; }

    bool mentions(std::string_view word) const { return source.find(word) != std::string::npos; }
    bool isTypeScript() const { return endsIn(".ts") || endsIn(".mts"); }

    bool hasKnownEnding() const
    {
        return endsIn(".py") || endsIn(".js") || endsIn(".mjs") || endsIn(".cjs") || isTypeScript();
    }

    bool operator==(const Program &) const = default;
};

} // namespace qs
