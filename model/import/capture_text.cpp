#include "capture_text.h"

#include "capture.h"
#include "files.h"
#include "gunzip.h"
#include "other_formats.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace qs {

namespace {

constexpr double kReadingShare = 0.6;

constexpr qint64 kHeadBytes = 16384;

QChar firstMark(const QString &head)
{
    const QStringView text = QStringView(head).trimmed();
    return text.isEmpty() ? QChar() : text.front();
}

bool isHar(const QString &head)
{
    static const QRegularExpression start(QStringLiteral(R"(\A\s*\{\s*"log"\s*:\s*\{)"));
    return head.contains(start);
}

bool isK6Lines(const QString &head)
{
    static const QRegularExpression line(
        QStringLiteral(R"re(\A\s*\{(?=.*"metric"\s*:).*"type"\s*:\s*"(Metric|Point)")re"));
    return head.contains(line);
}

void refuseIfNamed(const QString &otherFormat)
{
    if (!otherFormat.isEmpty())
        throw InputError(otherFormat);
}

} // namespace

CaptureText::CaptureText(QIODevice &device, Progress progress)
    : m_device(device),
      m_unpacked(Gunzip::isGzip(device) ? std::make_unique<Gunzip>(device) : nullptr),
      m_pieces(m_unpacked ? *m_unpacked : device, kMaxWorkloadBytes),
      m_progress(std::move(progress))
{
    refuseIfNamed(otherBinaryFormat((m_unpacked ? *m_unpacked : device).peek(kHeadBytes)));
}

CaptureText::~CaptureText() = default;

void CaptureText::report(double fraction) const
{
    if (m_progress && !m_progress(fraction))
        throw ImportCancelled();
}

void CaptureText::reportLaterWork(double fraction) const
{
    report(kReadingShare + (1 - kReadingShare) * fraction);
}

CaptureText::int_type CaptureText::underflow()
{
    const auto size = static_cast<double>(m_device.size());
    report(size > 0 ? kReadingShare * static_cast<double>(m_device.pos()) / size : 0);
    m_piece = m_pieces.next();
    if (m_unpacked)
        m_unpacked->check();
    setg(m_piece.data(), m_piece.data(), m_piece.data() + m_piece.size());
    return m_piece.isEmpty() ? traits_type::eof() : traits_type::to_int_type(m_piece.front());
}

std::string_view CaptureText::peek()
{
    sgetc();
    return {gptr(), egptr()};
}

std::string_view CaptureText::take()
{
    const std::string_view piece = peek();
    setg(eback(), egptr(), egptr());
    return piece;
}

void CaptureText::forEachLine(const std::function<void(std::string_view)> &read)
{
    constexpr std::size_t kMaxLineBytes = 1 << 20;
    const auto readIfFilled = [&](std::string_view line) {
        if (const std::size_t last = line.find_last_not_of(" \t\r"); last != std::string_view::npos)
            read(line.substr(0, last + 1));
    };
    const char *const ends = peek().find('\n') == std::string_view::npos ? "\r\n" : "\n";
    std::string rest;
    std::int64_t number = 1;
    try {
        for (std::string_view piece = take(); !piece.empty(); piece = take()) {
            rest += piece;
            std::size_t from = 0;
            for (std::size_t end = 0; (end = rest.find_first_of(ends, from)) != std::string::npos;
                 from = end + 1, ++number)
                readIfFilled(std::string_view(rest).substr(from, end - from));
            if (rest.erase(0, from).size() > kMaxLineBytes)
                throw InputError(
                    Tr::tr("is longer than the limit of %1 MiB").arg(kMaxLineBytes >> 20));
        }
        readIfFilled(rest);
    } catch (const InputError &error) {
        throw InputError(Tr::tr("line %1").arg(number), error.message());
    }
}

bool isWorkload(const QString &path)
{
    static const QRegularExpression endings(
        QStringLiteral(R"(\.(har|csv|tsv|jtl|xml|gz|jsonl|ndjson|log(\.\d+)?)$)"),
        QRegularExpression::CaseInsensitiveOption);
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return false;
    if (!otherBinaryFormat(file.peek(kHeadBytes)).isEmpty())
        return true; // So that the import says what it is.
    const QString head = QTextStream(&file).read(kHeadBytes);
    const bool isJson = firstMark(head) == u'{';
    const bool isTable = path.endsWith(QLatin1String(".txt"), Qt::CaseInsensitive) && !isJson;
    return path.contains(endings) || isTable || isHar(head) || isK6Lines(head)
           || (isJson ? isJsonLog(head) : isAccessLog(head))
           || (!head.contains(QLatin1String("\"jobs\"")) && !otherTextFormat(head).isEmpty());
}

Capture readCapture(const QString &path, const Progress &progress, std::optional<double> unitMs)
{
    QFile file;
    openForReading(file, path);
    CaptureText text(file, progress);
    const std::string_view start = text.peek().substr(0, kHeadBytes);
    const QString head = QString::fromUtf8(start.data(), std::ssize(start));
    if (isK6Lines(head))
        return readK6Lines(text);
    // Both hold responses, which may look like anything.
    if (isHar(head))
        return readHar(text);
    if (head.contains(QLatin1String("<testResults")))
        return readJMeterXml(text);
    refuseIfNamed(otherTextFormat(head));
    if (isJsonLog(head))
        return readJsonLog(text, unitMs);
    const QChar mark = firstMark(head);
    return mark == u'{'        ? readHar(text)
           : mark == u'<'      ? readJMeterXml(text)
           : isAccessLog(head) ? readAccessLog(text, unitMs)
                               : readTable(text);
}

} // namespace qs
