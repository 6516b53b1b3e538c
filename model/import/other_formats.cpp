#include "other_formats.h"

#include "tr.h"

#include <QRegularExpression>

#include <span>

namespace qs {

namespace {

struct OtherFormat
{
    const char *pattern;
    QString what;
    QString remedy;
};

QString describeFormat(std::span<const OtherFormat> formats, const QString &head)
{
    for (const OtherFormat &format : formats) {
        if (head.contains(QRegularExpression(QLatin1String(format.pattern))))
            return Tr::tr("is %1, which is not supported; %2").arg(format.what, format.remedy);
    }
    return {};
}

QString exportHar()
{
    return Tr::tr("export the requests as HAR, such as from the Network tab of a browser");
}

QString useAnotherTool()
{
    return Tr::tr("run the load with \"hey -o csv\", k6 or JMeter, or measure the server with "
                  "\"queuescope probe URL\"");
}

} // namespace

QString otherBinaryFormat(const QByteArray &head)
{
    const QString saveAsCsv = Tr::tr("save the sheet as CSV");
    const QString unpack = Tr::tr("decompress it first, or compress it with gzip");
    const OtherFormat formats[] = {
        {R"((?s)\APK\x03\x04.*(xl/|opendocument\.spreadsheet))", Tr::tr("a spreadsheet"),
         saveAsCsv},
        {R"(\A\xD0\xCF\x11\xE0)", Tr::tr("an Excel workbook or another Office file"), saveAsCsv},
        {R"(\APK\x03\x04)", Tr::tr("a zip archive"),
         Tr::tr("unpack it first; save a spreadsheet as CSV, and export a Fiddler or Charles "
                "session as HAR")},
        {R"(\ABZh[1-9]1AY)", Tr::tr("compressed with bzip2"), unpack},
        {R"(\A\xFD7zXZ)", Tr::tr("compressed with xz"), unpack},
        {R"(\A\x28\xB5\x2F\xFD)", Tr::tr("compressed with zstd"), unpack},
        {R"((?s)\A.{257}ustar[\x00 ][0 ])", Tr::tr("a tar archive"), Tr::tr("unpack it first")},
        {R"(\A(\xD4\xC3\xB2\xA1|\xA1\xB2\xC3\xD4|\x4D\x3C\xB2\xA1|\x0A\x0D\x0D\x0A....\x4D\x3C))",
         Tr::tr("a packet capture"), exportHar()},
        {R"(\A\xAC\xED\x00\x05)", Tr::tr("a serialised Java file, such as a Charles session"),
         exportHar()},
        {R"(\A\d+:\d+:(websocket|type|version|response|request)[;,])",
         Tr::tr("a mitmproxy flow file"),
         Tr::tr("make a HAR file of it with \"mitmdump -nr FILE --set hardump=out.har\"")},
        {R"((?s)\A.{0,12}\x06Result.*Latency)", Tr::tr("Vegeta's results"), useAnotherTool()},
        {R"((?s)\A\x00\x00\x00\x00.3\.\d+\.\d)", Tr::tr("Gatling's log"), useAnotherTool()}};
    return describeFormat(formats, QString::fromLatin1(head));
}

QString otherTextFormat(const QString &head)
{
    const QString k6 = Tr::tr("run k6 with \"--out json=FILE\" or \"--out csv=FILE\"");
    const QString jmeter =
        Tr::tr("import the results that \"jmeter -n -t PLAN -l FILE.jtl\" writes");
    const QString makeTable =
        Tr::tr("make a table of it, with the columns \"start\", \"duration (ms)\" and \"status\"");
    const OtherFormat formats[] = {
        {R"(\A\s*Summary:\s+Total:)", Tr::tr("hey's summary"), Tr::tr("run hey with \"-o csv\"")},
        {R"re(\A\s*\{\s*"(root_group|metrics|options|state)"\s*:\s*\{[\s\S]*"(root_group|http_req\w+|summaryTrendStats)")re",
         Tr::tr("k6's summary"), k6},
        {R"((?m)^\s+http_req_duration\.{3,}:|^\s+execution: local$)", Tr::tr("k6's summary"), k6},
        {R"(<jmeterTestPlan\b)", Tr::tr("a JMeter test plan"), jmeter},
        {R"(\A(Label.# Samples|sampler_label.aggregate_report_count))",
         Tr::tr("JMeter's report of totals"), jmeter},
        {R"re(\A("?Type"?."?Name"?.|Timestamp.User Count.).*Request)re",
         Tr::tr("Locust's table of totals"), useAnotherTool()},
        {R"((?m)^RUN\t[^\t]+\t[^\t]*\t\d{13}\t)", Tr::tr("Gatling's log"), useAnotherTool()},
        {R"(\A(This is ApacheBench|Percentage served,Time in ms|starttime\tseconds\tctime))",
         Tr::tr("ApacheBench's output"), useAnotherTool()},
        {R"(\ARunning \w+ test @ )", Tr::tr("a summary from wrk or autocannon"), useAnotherTool()},
        {R"(\A(\{"attack":|\d{19},\d{1,3},\d+,\d+,\d+,))", Tr::tr("Vegeta's results"),
         useAnotherTool()},
        {R"(\A\s*\{\s*"aggregate"\s*:)", Tr::tr("Artillery's report of totals"), useAnotherTool()},
        {R"(\A\s*\{\s*"constants"\s*:)", Tr::tr("Chrome's NetLog"), exportHar()},
        {R"(\A\s*\{[\s\S]*"traceEvents"\s*:\s*\[)", Tr::tr("a performance trace"), exportHar()},
        {R"re(\A\s*\{\s*"summary"\s*:\s*\{\s*"successRate"|\A\s*Summary:\s+Success rate:)re",
         Tr::tr("oha's summary"), Tr::tr("run oha with \"--output-format csv\"")},
        {R"re(\A\s*\{\s*"(title|url)"\s*:.*"connections"\s*:)re", Tr::tr("autocannon's summary"),
         useAnotherTool()},
        {R"re(\A\{"log":".*"stream":)re", Tr::tr("Docker's own log file"),
         Tr::tr("save the output of \"docker logs\"")},
        {R"(\A\s*\[\s*\{)", Tr::tr("a list in JSON"),
         Tr::tr("put each request on a line of its own; \"jq -c '.[]'\" does that")},
        {R"((?m)^#Fields: )", Tr::tr("a W3C log, as of IIS or CloudFront"), makeTable},
        {R"(\A(https?|h2|grpcs|wss?) \d{4}-\S+ app/)", Tr::tr("the log of an AWS load balancer"),
         makeTable},
        {R"((?m)\] \S+ \S+/\S+ (-?\d+/){4}\+?\d+ -?\d+ )", Tr::tr("HAProxy's log"), makeTable},
        {R"re((?m)^\[\d{4}-\S+\] "[A-Z]+ )re", Tr::tr("Envoy's text log"),
         Tr::tr("have Envoy log JSON")},
        {R"(\A\d{4}/\d\d/\d\d [\d:]+ \[(warn|error|notice|info)\] \d+#\d+(?![\s\S]*\] "))",
         Tr::tr("nginx's error log"), Tr::tr("import its access log")}};
    return describeFormat(formats, head);
}

} // namespace qs
