#pragma once

#include <array>

namespace qs::test {

struct GradedCommand
{
    const char *name;
    const char *line; ///< What follows `grade --limit 3 --jobs 12`. $L is the folder of limiters.
    const char *failed;
};

// $GET is the start of each faulty limiter: `get` resolves to the body of a job.
inline constexpr auto kGradePreamble = R"js(L=')js" SOURCE_DIR R"js(/resources/limiters'
GET='const get = async (job) => (await fetch(`${process.env.QUEUESCOPE_URL}/${job}`)).text();
let next = 1; const three = (work) => Promise.all([work(), work(), work()]);'
qs grade --limit 3 --jobs 12 --json --record run.qsrec )js";

inline constexpr std::array kGradedCommands{
    GradedCommand{"solution.js", R"(--ordered -- node "$L/solution.js")", ""},
    GradedCommand{"solution.py", R"(--ordered -- python3 "$L/solution.py")", ""},
    GradedCommand{"starter.js", R"(--ordered -- node "$L/starter.js")", "limit_kept"},
    GradedCommand{"starter.py", R"(--ordered -- python3 "$L/starter.py")", "limit_kept"},
    GradedCommand{"xargs", "-- sh -c 'seq 12 | xargs -P 3 -I{} curl -s $QUEUESCOPE_URL/{}'", ""},
    GradedCommand{"curl",
                  "-- sh -c 'curl -s --no-progress-meter --parallel "
                  "--parallel-max 3 \"$QUEUESCOPE_URL/[1-12]\"'",
                  ""},
    GradedCommand{"wide", R"(--ordered -- env QUEUESCOPE_LIMIT=4 python3 "$L/solution.py")",
                  "limit_kept"},
    GradedCommand{"narrow", R"(--ordered -- env QUEUESCOPE_LIMIT=2 python3 "$L/solution.py")",
                  "slots_busy"},
    GradedCommand{"batched", R"js(--ordered -- node -e "$GET (async () => {
        while (next <= 12) console.log((await three(() => get(next++))).join('\n')); })()")js",
                  "slots_busy"},
    GradedCommand{"leaking", R"js(-- node -e "$GET three(async () => {
        while (next <= 12 && (await get(next++)).startsWith('OK')); })")js",
                  "slots_busy"},
    GradedCommand{"unordered", R"js(--ordered -- node -e "$GET three(async () => {
        while (next <= 12) console.log(await get(next++)); })")js",
                  "order_kept"},
    GradedCommand{"silent", "-- true", "all_requested"},
    GradedCommand{"endless", "-- sh -c 'while :; do curl -s \"$QUEUESCOPE_URL/x[1-50]\"; done'",
                  "all_requested"},
};

} // namespace qs::test
