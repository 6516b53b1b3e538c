#include "protocol.h"

#include "json.h"
#include "tr.h"

namespace qs::protocol {
namespace {

// Members are assigned one by one, since an initializer list would build each value twice.
Json messageOfType(const char *type, std::size_t fields)
{
    Json json = Json::object();
    json.get_ref<Json::object_t &>().reserve(fields + 1);
    json["type"] = type;
    return json;
}

Json toJson(const Start &start)
{
    Json json = messageOfType("start", 13);
    json["file"] = start.file;
    json["source"] = start.source;
    json["runs_alone"] = start.runsAlone;
    json["url"] = start.url;
    json["jobs"] = start.jobs;
    json["limit"] = start.limit;
    json["seed"] = start.seed;
    json["marks_lines"] = start.marksLines;
    json["max_zero_waits"] = start.maxZeroWaits;
    json["finds_caller"] = start.findsCaller;
    json["call"] = start.call;
    json["caller"] = start.caller;
    json["hard_case"] = start.hardCase;
    if (start.choices) {
        Json &choices = json["choices"] = Json::array();
        for (const SchedulerChoice &choice : *start.choices) {
            if (choice.kind == SchedulerChoice::Kind::Thread)
                choices.push_back({{"thread", choice.thread}, {"at_us", choice.at.count()}});
        }
    }
    return json;
}

Json toJson(const Arrive &arrive)
{
    Json json = messageOfType("arrive", 1);
    json["jobs"] = arrive.jobs;
    return json;
}

Json toJson(const Reply &reply)
{
    Json json = messageOfType("reply", 6);
    json["request"] = reply.request;
    json["status"] = reply.status;
    json["body"] = reply.body;
    json["is_json"] = reply.isJson;
    if (reply.retryAfterSeconds)
        json["retry_after_s"] = *reply.retryAfterSeconds;
    if (reply.nextRandom)
        json["next_random"] = *reply.nextRandom;
    return json;
}

Json toJson(const Turn &turn)
{
    Json json = messageOfType("turn", 4);
    json["now_us"] = turn.now.count();
    json["until_us"] = turn.until.count();
    json["wants_timer_line"] = turn.wantsTimerLine;
    Json &inputs = json["inputs"] = Json::array();
    for (const Input &input : turn.inputs)
        inputs.push_back(std::visit([](const auto &each) { return toJson(each); }, input));
    return json;
}

template <typename T>
T member(const Json &message, const char *key)
{
    try {
        return message.at(key).get<T>();
    } catch (const Json::exception &) {
        throw InputError(
            Tr::tr("a message's \"%1\" is missing or has the wrong type").arg(QLatin1String(key)));
    }
}

template <typename T>
T memberOr(const Json &message, const char *key, T otherwise = {})
{
    const auto found = message.find(key);
    return found == message.end() || found->is_null() ? otherwise : member<T>(message, key);
}

Time timeOf(double microseconds)
{
    return fromMs(std::max(microseconds, 0.0) / 1e3);
}

Idle idleOf(const Json &json)
{
    constexpr std::int64_t kMaxTimers = 1'000'000'000;
    const double next = memberOr<double>(json, "next_timer_us", -1);
    return {next < 0 ? kNever : timeOf(next), member<bool>(json, "keeps_alive"),
            std::clamp<std::int64_t>(memberOr<std::int64_t>(json, "timers_fired"), 0, kMaxTimers),
            timeOf(memberOr<double>(json, "longest_timer_us")), memberOr<int>(json, "timer_line")};
}

Error::Kind errorKindOf(const std::string &name)
{
    return name == "raised"       ? Error::Kind::Raised
           : name == "cannot_run" ? Error::Kind::CannotRun
           : name == "deadlock"   ? Error::Kind::Deadlock
                                  : Error::Kind::Mistake;
}

TaskState taskStateOf(const std::string &name)
{
    return name == "ready"     ? TaskState::Ready
           : name == "running" ? TaskState::Running
           : name == "waiting" ? TaskState::Waiting
                               : TaskState::Ended;
}

std::optional<FromRuntime> aboutSteps(const std::string &type, const Json &json)
{
    const auto text = [&](const char *key) { return member<std::string>(json, key); };
    const auto count = [&](const char *key) { return member<std::uint32_t>(json, key); };
    if (type == "task_move")
        return TaskMove{count("task"), taskStateOf(text("state")), count("line"),
                        memberOr<std::string>(json, "own")};
    if (type == "task_begin")
        return TaskBegin{text("name"), memberOr<std::uint32_t>(json, "thread")};
    if (type == "task_request")
        return TaskRequest{count("task"), count("request")};
    if (type == "variable_found")
        return VariableFound{text("name"), text("value"), count("since_step")};
    if (type == "variable_set") {
        return VariableSet{count("variable"), json.value("value", Json()).is_null()
                                                  ? std::nullopt
                                                  : std::optional(text("value"))};
    }
    if (type == "steps_cut")
        return StepsCut();
    return std::nullopt;
}

FromRuntime fromJson(const Json &json)
{
    const auto type = member<std::string>(json, "type");
    const auto flag = [&](const char *key) { return memberOr<bool>(json, key); };
    const auto text = [&](const char *key) { return member<std::string>(json, key); };
    const auto id = [&](const char *key) { return member<std::int64_t>(json, key); };
    const auto time = [&](const char *key) { return timeOf(member<double>(json, key)); };
    const auto line = [&] { return member<int>(json, "line"); };
    const auto wait = [&] { return member<std::uint32_t>(json, "wait"); };
    if (type == "idle")
        return idleOf(json);
    if (type == "fetch") {
        return Fetch{id("request"),
                     id("job"),
                     text("path"),
                     memberOr<std::string>(json, "method"),
                     memberOr<std::string>(json, "digest"),
                     timeOf(memberOr<double>(json, "after_timer_us"))};
    }
    if (type == "clock")
        return Clock{time("now_us")};
    if (type == "abort")
        return Abort{id("request"), flag("timed_out")};
    if (type == "print")
        return Print{text("text"), flag("is_error")};
    if (type == "wait_begin") {
        return WaitBegin{member<std::uint32_t>(json, "line"), flag("is_request"),
                         memberOr<std::uint32_t>(json, "thread"),
                         memberOr<std::int64_t>(json, "sleep")};
    }
    if (type == "wait_end")
        return WaitEnd{wait()};
    if (type == "wait_request")
        return WaitRequest{wait(), id("request")};
    if (type == "wait_sleep")
        return WaitSleep{wait(), id("sleep")};
    if (type == "slept")
        return Slept{id("sleep"), time("since_us"), line()};
    if (type == "uses_arrivals")
        return UsesArrivals();
    if (type == "uses_threads")
        return UsesThreads();
    if (type == "note")
        return Note{text("kind"), line(), text("text")};
    if (type == "exit")
        return Exit{member<int>(json, "code"), flag("is_stuck")};
    if (type == "error")
        return Error{line(), text("text"), errorKindOf(text("kind"))};
    if (type == "unsupported")
        return Unsupported{line(), text("what")};
    if (type == "caller") {
        return Caller{text("call"),
                      text("source"),
                      flag("takes_items"),
                      flag("gives_results"),
                      memberOr<std::vector<std::string>>(json, "hard_cases"),
                      memberOr<std::vector<std::string>>(json, "other_calls")};
    }
    if (type == "wrong_result")
        return WrongResult{text("text")};
    if (type == "stopped")
        return Stopped();
    if (type == "no_reuse")
        return NoReuse();
    if (std::optional<FromRuntime> message = aboutSteps(type, json))
        return std::move(*message);
    throw InputError(Tr::tr("%1 is not a type of message").arg(quoteJson(type)));
}

} // namespace

std::string encode(const ToRuntime &message)
{
    const Json json = std::visit([](const auto &each) { return toJson(each); }, message);
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::vector<FromRuntime> decode(std::string_view line)
{
    const Json list = Json::parse(line, nullptr, false);
    if (!list.is_array())
        throw InputError(Tr::tr("a line is not a JSON list of messages"));
    std::vector<FromRuntime> messages;
    messages.reserve(list.size());
    for (const Json &message : list)
        messages.push_back(fromJson(message));
    return messages;
}

} // namespace qs::protocol
