#include "endpoint_options.h"

#include "curl_command.h"

namespace qs {

QList<Option> endpointOptions()
{
    return {repeatableOption("H|header", "'Name: value'", Tr::tr("Add a header.")),
            valueOption("cacert", "FILE", Tr::tr("Trust only the certificates in this PEM file.")),
            flagOption("http1.1", Tr::tr("Use HTTP/1.1, even if the server offers HTTP/2."))};
}

void readEndpoint(const QCommandLineParser &arguments, const QString &url, Endpoint &endpoint)
{
    endpoint.url = url;
    if (isSet(arguments, "method"))
        endpoint.method = valueOf(arguments, "method").toUpper().toUtf8();
    for (const QString &line : arguments.values(QStringLiteral("header")))
        endpoint.headers.append(parseHeader(line));
    if (isSet(arguments, "cacert"))
        endpoint.caFile = valueOf(arguments, "cacert");
    endpoint.allowsHttp2 = endpoint.allowsHttp2 && !isSet(arguments, "http1.1");
}

QList<Option> requestOptions()
{
    const QList<Option> own{
        valueOption("X|method", "M", Tr::tr("Default: GET, or with a body POST.")),
        valueOption("d|data", "TEXT|@FILE",
                    Tr::tr("Send this body. {n} in it, in a header or in the URL becomes the "
                           "request's number.")),
        valueOption("data-lines", "FILE",
                    Tr::tr("Send each line of this file as one body, in turn.")),
        valueOption("body-bytes", "N", Tr::tr("Send a body of so many zeros with each request.")),
        valueOption("curl", "COMMAND",
                    Tr::tr("Take the request from a curl command, such as a browser's \"Copy as "
                           "cURL\"; @FILE or @- reads it."))};
    return own + endpointOptions();
}

RequestPlan requestPlanOf(const QCommandLineParser &arguments, const std::optional<QString> &url)
{
    const int bodies = int{isSet(arguments, "data")} + int{isSet(arguments, "data-lines")}
                       + int{isSet(arguments, "body-bytes")};
    if (bodies > 1)
        throw InputError(Tr::tr("give only one of --data, --data-lines and --body-bytes"));
    RequestPlan plan;
    if (isSet(arguments, "curl"))
        plan = readCurlCommand(QString::fromUtf8(bodyFrom(valueOf(arguments, "curl"))));
    else if (url && isCurlCommand(*url))
        plan = readCurlCommand(*url);
    if (bodies > 0) {
        plan.bodies =
            isSet(arguments, "data")         ? QByteArrayList{bodyFrom(valueOf(arguments, "data"))}
            : isSet(arguments, "data-lines") ? bodiesInLinesOf(valueOf(arguments, "data-lines"))
                                             : QByteArrayList();
        plan.zeroBytes = wholeNumberOf(arguments, "body-bytes", 0, 1'000'000'000).value_or(0);
        if (plan.endpoint.method == "GET" && plan.hasBody())
            plan.endpoint.method = "POST";
    }
    readEndpoint(arguments, url && !isCurlCommand(*url) ? *url : plan.endpoint.url, plan.endpoint);
    checkRequestPlan(plan);
    return plan;
}

QStringList inputsOfRequests(const QCommandLineParser &arguments, const RequestPlan &plan)
{
    QStringList inputs = plan.files;
    inputs << plan.endpoint.caFile << arguments.values(QStringLiteral("data-lines"));
    for (const char *option : {"data", "curl"}) {
        if (const QString value = valueOf(arguments, option); value.startsWith(u'@'))
            inputs << value.mid(1);
    }
    return inputs;
}

} // namespace qs
