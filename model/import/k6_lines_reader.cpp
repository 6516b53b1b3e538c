#include "capture.h"
#include "cell_text.h"
#include "json.h"

namespace qs {

namespace {

std::optional<double> k6Number(const Json &data)
{
    const auto value = data.find("value");
    return value != data.end() && value->is_number() ? std::optional(value->get<double>())
                                                     : std::nullopt;
}

QString k6Text(const Json &object, const char *key)
{
    const auto found = object.find(key);
    return found != object.end() && found->is_string()
               ? QString::fromStdString(found->get<std::string>())
               : QString();
}

void addK6Request(Capture &capture, const Json &data)
{
    const std::optional<Time> end = readIsoDateTime(k6Text(data, "time"));
    const std::optional<double> ms = k6Number(data);
    if (!end || !ms || *ms < 0 || *ms > kMaxMs)
        throw InputError(Tr::tr(
            "a point needs a date and a time as its \"time\", and milliseconds as its \"value\""));
    const Json tags = data.value("tags", Json());
    const QString status = k6Text(tags, "status");
    const QString url = k6Text(tags, "url");
    const QString name = k6Text(tags, "name");
    Capture::Request request{*end - fromMs(*ms), fromMs(*ms)};
    request.status = std::clamp(status.toInt(), 0, 999);
    request.failed = !status.isEmpty() && isFailedStatus(request.status);
    capture.add(request, name.isEmpty() ? url : name, url);
}

void readK6Line(Capture &capture, std::string_view line)
{
    // Only one line in a dozen matters, and parsing is what takes the time.
    const auto has = [line](std::string_view word) {
        return line.find(word) != std::string_view::npos;
    };
    if (!has(R"("http_req_duration")") && !has(R"("vus")"))
        return;
    Json json;
    try {
        json = parseJson(line);
    } catch (const InputError &) {
        // Its message would quote the text nearby, which may be a secret in a URL.
        throw InputError(Tr::tr("this is not valid JSON; the file may be cut short"));
    }
    const auto data = json.find("data");
    if (k6Text(json, "type") != u"Point" || data == json.end())
        return;
    const QString metric = k6Text(json, "metric");
    if (metric == u"http_req_duration") {
        addK6Request(capture, *data);
    } else if (metric == u"vus") {
        const double users = std::clamp(k6Number(*data).value_or(0), 0.0, 1e9);
        capture.facts.users = std::max(capture.facts.users, static_cast<int>(users));
    }
}

} // namespace

Capture readK6Lines(CaptureText &text)
{
    Capture capture;
    text.forEachLine([&](std::string_view line) { readK6Line(capture, line); });
    capture.note(Tr::tr("Read as k6 results: only http_req_duration points are used, and time is "
                        "taken as the end time."));
    return capture;
}

} // namespace qs
