#include "endpoint_options.h"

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
    endpoint.caFile = valueOf(arguments, "cacert");
    endpoint.allowsHttp2 = !isSet(arguments, "http1.1");
}

} // namespace qs
