#include "curl_command.h"

#include "format.h"
#include "http_rules.h"
#include "shell_words.h"

#include <QRegularExpression>

namespace qs {

namespace {

bool isAmong(const QByteArray &option, const char *names)
{
    return QByteArray(names).split(' ').contains(option);
}

// Options that change nothing of the request itself.
constexpr auto kIgnoredFlags =
    "-s --silent -S --show-error -v --verbose -i --include -L --location -k --insecure -g "
    "--globoff "
    "-f --fail --fail-with-body -N --no-buffer -# --progress-bar --no-progress-meter -O "
    "--remote-name "
    "--compressed --http2 --path-as-is --basic -4 -6 --tlsv1.2 --tlsv1.3";
constexpr auto kIgnoredWithValue =
    "-o --output -w --write-out -m --max-time --connect-timeout --retry --retry-delay --max-redirs "
    "-D --dump-header -c --cookie-jar";
constexpr auto kReadWithValue =
    "-X --request -H --header -d --data --data-ascii --data-raw --data-binary --data-urlencode "
    "--json "
    "-u --user -b --cookie -A --user-agent -e --referer --oauth2-bearer --url --cacert";
/// The first two follow from the body. With the others, a browser's cache would be measured.
constexpr auto kDroppedHeaders = "content-length transfer-encoding if-none-match if-modified-since";

class CurlReader
{
public:
    RequestPlan read(QByteArrayList words)
    {
        while (!words.isEmpty()) {
            const QByteArray word = words.takeFirst();
            if (!word.startsWith('-')) {
                take("--url", word);
                continue;
            }
            // `-sSXPOST` is `-s -S -X POST`.
            const bool isLong = word.startsWith("--");
            const QByteArray option = isLong ? word.split('=').first() : word.left(2);
            const QByteArray rest = word.mid(option.size() + (isLong ? 1 : 0));
            if (!isAmong(option, kReadWithValue) && !isAmong(option, kIgnoredWithValue)) {
                takeFlag(option);
                if (!isLong && !rest.isEmpty())
                    words.prepend('-' + rest);
            } else if (rest.isEmpty() && words.isEmpty()) {
                throw InputError(Tr::tr("%1 has no value").arg(QString::fromUtf8(option)));
            } else {
                take(option, rest.isEmpty() ? words.takeFirst() : rest);
            }
        }
        return finish();
    }

private:
    void takeFlag(const QByteArray &option)
    {
        if (isAmong(option, "-G --get")) {
            m_putsDataInQuery = true;
        } else if (isAmong(option, "-I --head")) {
            m_method = "HEAD";
        } else if (option == "--http1.1") {
            m_plan.endpoint.allowsHttp2 = false;
        } else if (!isAmong(option, kIgnoredFlags)) {
            const bool isUpload = isAmong(option, "-F --form --form-string -T --upload-file");
            throw InputError(
                (isUpload ? Tr::tr("%1 is not supported; give the body with --data-binary @FILE, "
                                   "or send files with \"queuescope upload\"")
                          : Tr::tr("%1 is not supported; leave it out"))
                    .arg(printable(QString::fromUtf8(option.left(40)))));
        }
    }

    void take(const QByteArray &option, const QByteArray &value)
    {
        const QString text = QString::fromUtf8(value);
        if (option == "--url") {
            if (!m_plan.endpoint.url.isEmpty())
                throw InputError(
                    Tr::tr("it has more than one URL, or a value that lacks its quotes"));
            m_plan.endpoint.url = value.contains("://") ? text : QLatin1String("http://") + text;
        } else if (isAmong(option, "-X --request")) {
            m_method = value.toUpper();
        } else if (option == "--cacert") {
            m_plan.endpoint.caFile = text;
        } else if (isAmong(option, "-d --json") || option.startsWith("--data")) {
            takeData(option, value);
        } else if (!isAmong(option, kIgnoredWithValue)) {
            takeHeader(option, text);
        }
    }

    void takeHeader(const QByteArray &option, const QString &text)
    {
        HttpHeaders &headers = m_plan.endpoint.headers;
        if (isAmong(option, "-u --user")) {
            headers.emplace_back("Authorization",
                                 basicCredentials(text.section(u':', 0, 0), text.section(u':', 1)));
        } else if (option == "--oauth2-bearer") {
            headers.emplace_back("Authorization", "Bearer " + text.toUtf8());
        } else if (isAmong(option, "-b --cookie")) {
            if (!text.contains(u'='))
                throw InputError(
                    Tr::tr("a file of cookies is not supported; give them as -b 'name=value'"));
            headers.emplace_back("Cookie", text.toUtf8());
        } else if (!isAmong(option, "-H --header")) {
            headers.emplace_back(isAmong(option, "-e --referer") ? "Referer" : "User-Agent",
                                 text.toUtf8());
        } else if (const QString name = text.section(u':', 0, 0).trimmed().toLower();
                   !isAmong(name.toUtf8(), kDroppedHeaders) && !name.endsWith(u';')) {
            headers << parseHeader(text);
        }
    }

    void takeData(const QByteArray &option, QByteArray value)
    {
        if (option == "--data-urlencode") {
            const qsizetype equals = value.indexOf('=');
            value = value.left(equals > 0 ? equals + 1 : 0)
                    + value.mid(equals + 1).toPercentEncoding().replace("%7Bn%7D", "{n}");
        } else if (value.startsWith('@') && option != "--data-raw") {
            if (value == "@-")
                throw InputError(
                    Tr::tr("it reads its body from standard input; name a file instead"));
            m_plan.files << QString::fromUtf8(value.mid(1));
            value = bodyFrom(QString::fromUtf8(value));
            if (!isAmong(option, "--data-binary --json"))
                value.replace('\r', "").replace('\n', "");
        }
        m_isJson = m_isJson || option == "--json";
        m_data << value;
    }

    void addUnlessGiven(const QByteArray &name, const QByteArray &value)
    {
        if (m_plan.endpoint.countOfHeader(name) == 0)
            m_plan.endpoint.headers.emplace_back(name, value);
    }

    RequestPlan finish()
    {
        Endpoint &endpoint = m_plan.endpoint;
        if (endpoint.url.isEmpty())
            throw InputError(Tr::tr("it has no URL"));
        const QByteArray data = m_data.join(m_isJson ? "" : "&");
        if (!m_data.isEmpty() && m_putsDataInQuery) {
            endpoint.url +=
                QChar(endpoint.url.contains(u'?') ? u'&' : u'?') + QString::fromUtf8(data);
        } else if (!m_data.isEmpty()) {
            m_plan.bodies = {data};
            endpoint.method = "POST";
            addUnlessGiven("Content-Type",
                           m_isJson ? "application/json" : "application/x-www-form-urlencoded");
        }
        addUnlessGiven("Accept", m_isJson ? "application/json" : "*/*");
        if (!m_method.isEmpty())
            endpoint.method = m_method;
        return m_plan;
    }

    RequestPlan m_plan;
    QByteArray m_method;
    QByteArrayList m_data;
    bool m_isJson = false;
    bool m_putsDataInQuery = false;
};

const QRegularExpression &nameOfCurl()
{
    static const QRegularExpression name(
        QStringLiteral(R"(\A\s*(?:[$>%]\s+)?curl(?:\.exe)?(?=\s))"));
    return name;
}

} // namespace

bool isCurlCommand(const QString &text)
{
    return text.contains(nameOfCurl());
}

RequestPlan readCurlCommand(const QString &command)
{
    return within(Tr::tr("the curl command"), [&] {
        if (!isCurlCommand(command))
            throw InputError(
                Tr::tr("it must begin with \"curl\"; in a browser, choose \"Copy as cURL\""));
        return CurlReader().read(shellWords(QString(command).remove(nameOfCurl())));
    });
}

} // namespace qs
