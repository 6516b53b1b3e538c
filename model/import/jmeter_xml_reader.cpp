#include "input_error.h"
#include "jmeter_samples.h"

#include <QXmlStreamReader>

namespace qs {

namespace {

/// Only samples without samples inside them are requests.
class JMeterXmlReader
{
public:
    explicit JMeterXmlReader(CaptureText &text) : m_text(text) {}

    Capture read()
    {
        while (m_xml.tokenType() != QXmlStreamReader::EndDocument && readToken()) {
            if (m_xml.isStartElement())
                enter();
            else if (m_xml.isEndElement())
                leave();
            else if (m_xml.isCharacters() && m_inUrl && m_open.back().url.size() < kMaxUrlLength)
                m_open.back().url += m_xml.text();
        }
        noteJMeterStamps(m_capture);
        return std::move(m_capture);
    }

private:
    static constexpr qsizetype kMaxUrlLength = 2000;
    static constexpr int kMaxDepth = 1000;

    struct Sample
    {
        Capture::Request request;
        QString label;
        QString url = {};
        bool isTransaction = false;
        bool hasParts = false;
    };

    [[noreturn]] void refuse(const QString &cause) const
    {
        throw InputError(Tr::tr("line %1").arg(m_xml.lineNumber()), cause);
    }

    bool readToken()
    {
        m_xml.readNext();
        while (m_xml.error() == QXmlStreamReader::PrematureEndOfDocumentError) {
            const std::string_view piece = m_text.take();
            if (piece.empty()) {
                if (m_depth > 1 || !m_sawRoot)
                    refuse(Tr::tr("the file is cut short"));
                if (m_depth == 1)
                    m_capture.note(Tr::tr("The XML has no closing tag, as happens when a test is "
                                          "killed, so its last requests may be missing."));
                return false;
            }
            // As a string, so that the encoding which the file declares is not applied again.
            m_xml.addData(QString::fromUtf8(piece.data(), std::ssize(piece)));
            m_xml.readNext();
        }
        if (m_xml.hasError())
            refuse(Tr::tr(
                "this is not valid XML; have JMeter save CSV, or XML without the responses"));
        if (m_xml.isDTD())
            refuse(notJMeters());
        return true;
    }

    static QString notJMeters()
    {
        return Tr::tr(
            "this is XML or HTML, but not JMeter's results, which begin with <testResults>");
    }

    bool isSample() const { return m_xml.name() == u"httpSample" || m_xml.name() == u"sample"; }

    double amountOf(const char *name, double most) const
    {
        bool isNumber = false;
        const double amount = m_xml.attributes().value(QLatin1String(name)).toDouble(&isNumber);
        if (!isNumber || !(amount >= 0 && amount <= most))
            refuse(Tr::tr("a sample needs a number of 0 or more as its \"%1\"")
                       .arg(QLatin1String(name)));
        return amount;
    }

    void enter()
    {
        if (!std::exchange(m_sawRoot, true) && m_xml.name() != u"testResults")
            refuse(notJMeters());
        if (++m_depth > kMaxDepth)
            refuse(Tr::tr("nests deeper than the limit of %1 levels").arg(kMaxDepth));
        m_inUrl = !m_open.empty() && m_xml.name() == u"java.net.URL";
        if (!isSample())
            return;
        const QXmlStreamAttributes attributes = m_xml.attributes();
        const auto text = [&](const char *name) { return attributes.value(QLatin1String(name)); };
        Sample sample{{}, text("lb").left(kMaxUrlLength).toString()};
        Capture::Request &request = sample.request;
        request.start = fromMs(amountOf("ts", 1e15));
        request.service = fromMs(amountOf("t", kMaxMs));
        request.bytes = text("sby").isEmpty() ? 0 : amountOf("sby", kMaxBodyBytes);
        request.status = std::clamp(text("rc").toInt(), 0, 999);
        request.failed = text("s").isEmpty()
                             ? !text("rc").isEmpty() && isFailedStatus(request.status)
                             : text("s") != u"true";
        sample.isTransaction = isTransactionTotal(text("rm").toString());
        m_capture.facts.users = std::max(m_capture.facts.users, text("na").toInt());
        if (!m_open.empty())
            m_open.back().hasParts = true;
        m_open.push_back(std::move(sample));
    }

    void leave()
    {
        --m_depth;
        m_inUrl = false;
        if (!isSample())
            return;
        const Sample &sample = m_open.back();
        if (sample.isTransaction)
            skipTransactionTotal(m_capture);
        else if (sample.hasParts)
            skipTotalOfSubResults(m_capture);
        else
            m_capture.add(sample.request, sample.label, sample.url.trimmed());
        m_open.pop_back();
    }

    CaptureText &m_text;
    QXmlStreamReader m_xml;
    std::vector<Sample> m_open;
    int m_depth = 0;
    bool m_sawRoot = false;
    bool m_inUrl = false;
    Capture m_capture;
};

} // namespace

Capture readJMeterXml(CaptureText &text)
{
    return JMeterXmlReader(text).read();
}

} // namespace qs
