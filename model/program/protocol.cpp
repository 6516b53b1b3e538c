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
    Json json = messageOfType("start", 9);
    json["file"] = start.file;
    json["source"] = start.source;
    json["runs_alone"] = start.runsAlone;
    json["url"] = start.url;
    json["jobs"] = start.jobs;
    json["limit"] = start.limit;
    json["seed"] = start.seed;
    json["marks_lines"] = start.marksLines;
    json["max_quiet_timers"] = start.maxQuietTimers;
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
    Json json = messageOfType("reply", 5);
    json["request"] = reply.request;
    json["status"] = reply.status;
    json["body"] = reply.body;
    if (reply.retryAfterSeconds)
        json["retry_after_s"] = *reply.retryAfterSeconds;
    if (reply.nextRandom)
        json["next_random"] = *reply.nextRandom;
    return json;
}

Json toJson(const Turn &turn)
{
    Json json = messageOfType("turn", 2);
    json["now_us"] = turn.now.count();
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

Time nextTimerOf(const Json &idle)
{
    const auto timer = idle.find("next_timer_us");
    return timer != idle.end() && timer->is_null()
               ? kNever
               : fromMs(member<double>(idle, "next_timer_us") / 1e3);
}

FromRuntime fromJson(const Json &json)
{
    const auto type = member<std::string>(json, "type");
    const auto flag = [&](const char *key) { return member<bool>(json, key); };
    const auto text = [&](const char *key) { return member<std::string>(json, key); };
    const auto id = [&](const char *key) { return member<std::int64_t>(json, key); };
    if (type == "idle")
        return Idle{nextTimerOf(json), flag("keeps_alive")};
    if (type == "fetch")
        return Fetch{id("request"), id("job"), text("path")};
    if (type == "abort")
        return Abort{id("request"), flag("timed_out")};
    if (type == "print")
        return Print{text("text"), flag("is_error")};
    if (type == "wait_begin")
        return WaitBegin{member<std::uint32_t>(json, "line"), flag("is_request")};
    if (type == "wait_end")
        return WaitEnd{member<std::uint32_t>(json, "wait")};
    if (type == "wait_job")
        return WaitJob{member<std::uint32_t>(json, "wait"), id("job")};
    if (type == "exit")
        return Exit{member<int>(json, "code")};
    if (type == "error")
        return Error{member<int>(json, "line"), text("text")};
    if (type == "unsupported")
        return Unsupported{member<int>(json, "line"), text("what")};
    if (type == "endless")
        return Endless{member<int>(json, "line"), flag("time_moves")};
    if (type == "no_reuse")
        return NoReuse();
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
