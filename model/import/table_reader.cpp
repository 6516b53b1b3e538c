#include "cell_text.h"
#include "csv_rows.h"
#include "input_error.h"
#include "jmeter_samples.h"
#include "table_layout.h"

#include <QRegularExpression>

namespace qs {
namespace {

/// Keeps the cells that matter, learns from all of them how the table writes numbers and dates, and
/// only then reads them.
class TableReader
{
public:
    explicit TableReader(CaptureText &text)
        : m_text(text), m_layout(TableLayout::find(text.peek())),
          m_numbers(m_layout.separator == ';')
    {}

    Capture read()
    {
        const auto unclosed =
            forEachRow([this] { return m_text.take(); }, m_layout.separator,
                       [this](std::int64_t row, const std::vector<std::string> &cells) {
                           gather(row, cells);
                       });
        if (unclosed)
            throw InputError(Tr::tr("row %1 opens a quote that is never closed").arg(*unclosed));
        checkWholeColumns();
        addRequests(std::exchange(m_rows, {}), std::exchange(m_cells, {}));
        noteAssumptions();
        return std::move(m_capture);
    }

private:
    using Cells = std::array<QString, kColumnKinds>;
    static constexpr std::int64_t kDroppedRow = 0;

    /// What has been seen in one column of amounts.
    struct ColumnStyle
    {
        bool units = false;
        bool bare = false;
        bool moments = false;
    };

    static const QString &at(const Cells &cells, Column column)
    {
        return cells.at(static_cast<std::size_t>(column));
    }
    ColumnStyle &styleOf(Column column) { return m_styles.at(static_cast<std::size_t>(column)); }

    void gather(std::int64_t number, const std::vector<std::string> &raw)
    {
        const auto isFilled = [](const std::string &cell) { return !cell.empty(); };
        if (number <= m_layout.headerRow || raw == m_layout.header
            || std::ranges::none_of(raw, isFilled))
            return;
        const auto width =
            static_cast<std::ptrdiff_t>(std::min(raw.size(), m_layout.header.size()));
        if (std::any_of(raw.begin() + width, raw.end(), isFilled)) {
            throw InputError(Tr::tr("row %1 has more cells than the header; a decimal comma or a "
                                    "name with the separator in it needs quotes")
                                 .arg(number));
        }

        Cells cells;
        for (std::size_t kind = 0; kind < kColumnKinds; ++kind) {
            if (const auto &place = m_layout.places.at(kind); place && place->index < raw.size())
                cells.at(kind) = QString::fromStdString(raw[place->index].substr(0, 2000))
                                     .remove(QChar())
                                     .trimmed();
        }
        if (!isRequest(cells, raw))
            return;
        if (m_layout.dialect == Dialect::JMeter)
            dropTotalBefore(cells);
        if (std::ssize(m_rows) - m_dropped == kMaxWorkloadRequests)
            throw InputError(Tr::tr("has more requests than the limit of %1")
                                 .arg(formatCount(kMaxWorkloadRequests)));

        m_rows.push_back(number);
        m_hasUrls = m_hasUrls || at(cells, Column::Url).contains(u'/');
        for (std::size_t kind = 0; kind < static_cast<std::size_t>(Column::Kind); ++kind)
            m_cells.append(cells.at(kind).toStdString()).push_back('\0');
        for (const Column column : {Column::Duration, Column::Start, Column::Size}) {
            const QString &cell = at(cells, column);
            if (column != Column::Size && DateTimeReader::isDateTime(cell))
                m_dateTimes.learn(cell);
            else
                m_numbers.learn(cell);
        }
        static const QRegularExpression rounded(
            QStringLiteral(R"(^\d(?:[.,]\d{1,7})?E\+?(?:0?9|1\d)$)"),
            QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression whole(QStringLiteral(R"(^\d+$)"));
        m_startsAreRounded = m_startsAreRounded && at(cells, Column::Start).contains(rounded);
        m_durationsAreWhole = m_durationsAreWhole && at(cells, Column::Duration).contains(whole);
    }

    void dropTotalBefore(const Cells &cells)
    {
        const std::optional<std::size_t> total = m_subResults.totalOf(
            at(cells, Column::Thread),
            {m_rows.size(), at(cells, Column::Name), at(cells, Column::Start).toDouble(),
             at(cells, Column::Duration).toDouble()});
        if (total) {
            m_rows[*total] = kDroppedRow;
            ++m_dropped;
            skipTotalOfSubResults(m_capture);
        }
    }

    void countUsers(const QString &cell)
    {
        const double users = cell.toDouble();
        if (users > m_capture.facts.users && users < 1e9)
            m_capture.facts.users = static_cast<int>(users);
    }

    void checkWholeColumns() const
    {
        const auto refuse = [this](Column column, const QString &cause) {
            throw InputError(Tr::tr("column \"%1\"").arg(m_layout[column].value().heading), cause);
        };
        if (m_rows.empty())
            return;
        if (m_startsAreRounded)
            refuse(Column::Start,
                   Tr::tr("a spreadsheet has rounded every timestamp to a form like 1.7E+12, which "
                          "loses when each request began; import the file as the tool wrote it, or "
                          "format the column as a number without decimals before saving"));
        if (m_layout.dialect == Dialect::Nginx && m_durationsAreWhole)
            refuse(Column::Duration,
                   Tr::tr("nginx logs this in seconds with decimals, but these are whole numbers; "
                          "put the unit in the heading, such as \"request_time (ms)\""));
    }

    bool isRequest(const Cells &cells, const std::vector<std::string> &raw)
    {
        static const QRegularExpression total(QStringLiteral("^((grand )?totals?|sum|average):?$"),
                                              QRegularExpression::CaseInsensitiveOption);
        const auto isMetric = [&](QStringView name) {
            return at(cells, Column::Kind).compare(name, Qt::CaseInsensitive) == 0;
        };
        countUsers(at(cells, isMetric(u"vus") ? Column::Duration : Column::Users));
        if (m_layout.dialect == Dialect::K6)
            return isMetric(u"http_req_duration");
        if (isTransactionTotal(at(cells, Column::Kind))) {
            skipTransactionTotal(m_capture);
            return false;
        }
        const bool isTotal = m_layout.dialect == Dialect::Plain && raw.front().size() < 14
                             && QString::fromStdString(raw.front()).contains(total);
        if (isTotal || (raw.front().starts_with('#') && at(cells, Column::Duration).isEmpty())) {
            m_capture.skip(Tr::tr("Skipped as a total or a comment: %1."));
            return false;
        }
        return true;
    }

    /// In milliseconds or bytes. An empty cell, where it is allowed, is 0.
    double amount(const QString &cell, Column column)
    {
        const std::optional<TableLayout::Place> &place = m_layout[column];
        if (!place || (cell.isEmpty() && column == Column::Size))
            return 0;
        if (cell.isEmpty())
            throw InputError(Tr::tr("the cell is empty"));
        ColumnStyle &style = styleOf(column);
        const bool isDateTime = column != Column::Size && DateTimeReader::isDateTime(cell);
        if (column == Column::Start && std::exchange(style.moments, isDateTime) != isDateTime
            && m_capture.size() > 0)
            throw InputError(Tr::tr("the column has both times of day and numbers"));
        if (isDateTime && column == Column::Duration && cell.count(u':') != 2)
            throw InputError(
                Tr::tr("\"%1\" could be hours or minutes; write it as h:mm:ss, or with a unit")
                    .arg(printable(cell.left(40))));
        if (isDateTime)
            return toMs(m_dateTimes.read(cell));

        const NumberReader::Amount read = m_numbers.read(cell);
        const std::optional<double> own =
            unitSize(read.unit, column == Column::Size ? Unit::Bytes : Unit::Ms);
        if (!own && !read.unit.isEmpty())
            throw InputError(
                Tr::tr("\"%1\" is not a known unit; use one such as ms, s, min, kB or MB")
                    .arg(printable(read.unit.left(40))));
        if (column == Column::Start && !own && !place->unit && isDaySerial(read.number))
            throw InputError(Tr::tr("this looks like a spreadsheet's number for a date; format the "
                                    "column as a date and time, or give it a unit"));
        style.units = style.units || own;
        style.bare = style.bare || (!own && !place->unit && read.number != 0);
        if (style.units && style.bare && column != Column::Size)
            throw InputError(Tr::tr("some cells have a unit and some have none; put one in the "
                                    "heading, or in every cell"));
        return read.number
               * own.value_or(
                   place->unit.value_or(column == Column::Start ? epochUnit(read.number) : 1));
    }

    // Days since 1900, in this century. As milliseconds it would be finer than a microsecond.
    static bool isDaySerial(double number)
    {
        return number > 36'500 && number < 73'000
               && std::abs(number * 1e3 - std::round(number * 1e3)) > 1e-4;
    }

    bool hasFailed(const QString &cell) const
    {
        static const QRegularExpression good(
            QStringLiteral("^(ok|true|yes|success(ful)?|pass(ed)?|done)$"),
            QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression bad(
            QStringLiteral("^(|-|false|no|fail(ed|ure)?|error|time(d )?out|dropped|non http.*)$"),
            QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression code(QStringLiteral(R"(^(0|\d\d\d)\b)"));
        if (!m_layout[Column::Status])
            return false;
        if (const auto match = code.match(cell); match.hasMatch())
            return isFailedStatus(match.capturedView(1).toInt());
        if (cell.contains(good))
            return false;
        if (!cell.contains(bad))
            throw InputError(Tr::tr("\"%1\" is not a status; write an HTTP code, ok or failed")
                                 .arg(printable(cell.left(40))));
        return true;
    }

    int priorityOf(const QString &cell) const
    {
        const NumberReader::Amount read =
            cell.isEmpty() ? NumberReader::Amount() : m_numbers.read(cell);
        if (!read.unit.isEmpty() || read.number != std::floor(read.number)
            || std::abs(read.number) > 1e9)
            throw InputError(Tr::tr("a priority must be a whole number"));
        return static_cast<int>(read.number);
    }

    void addRequests(const std::vector<std::int64_t> &rows, const std::string &packed)
    {
        std::size_t from = 0;
        for (std::size_t done = 0; done < rows.size(); ++done) {
            if (done % 4096 == 0)
                m_text.reportLaterWork(static_cast<double>(done)
                                       / static_cast<double>(rows.size()));
            Cells cells;
            for (std::size_t kind = 0; kind < static_cast<std::size_t>(Column::Kind); ++kind) {
                cells.at(kind) = QString::fromUtf8(&packed[from]);
                from = packed.find('\0', from) + 1;
            }
            if (isDoneInsideJMeter(cells))
                m_capture.skip(Tr::tr("Skipped as samplers that sent no request: %1."));
            else if (rows[done] != kDroppedRow)
                addRequest(rows[done], cells);
        }
    }

    // Such as a Debug Sampler. In some files no sample has a URL.
    bool isDoneInsideJMeter(const Cells &cells) const
    {
        return m_hasUrls && m_layout.dialect == Dialect::JMeter && at(cells, Column::Url) == u"null"
               && at(cells, Column::Size) == u"0"
               && at(cells, Column::Status).compare(u"true", Qt::CaseInsensitive) == 0;
    }

    // A heading such as "time" can mean either.
    void refuseStampAsDuration(const QString &cell)
    {
        constexpr double kSince1970 = 1e9;
        if (m_layout[Column::Duration].value().heading.compare(u"time", Qt::CaseInsensitive) == 0
            && amount(cell, Column::Duration) >= kSince1970)
            throw InputError(
                Tr::tr("this says when a request was made, not how long it took; name the column "
                       "of durations \"duration (ms)\" or \"duration (s)\""));
    }

    void addRequest(std::int64_t row, const Cells &cells)
    {
        Column column = Column::Duration;
        const auto bounded = [&](Column which, double least, double most) {
            const double value = amount(at(cells, column = which), which);
            if (value < least || value > most)
                throw InputError(value < least ? Tr::tr("it cannot be negative")
                                               : Tr::tr("it is too large"));
            return value;
        };
        Capture::Request request;
        try {
            refuseStampAsDuration(at(cells, Column::Duration));
            request.service = fromMs(bounded(Column::Duration, 0, kMaxMs));
            request.start = fromMs(bounded(Column::Start, -1e15, 1e15));
            request.bytes = bounded(Column::Size, 0, kMaxBodyBytes);
            request.priority = priorityOf(at(cells, column = Column::Priority));
            request.failed = hasFailed(at(cells, column = Column::Status));
        } catch (const InputError &error) {
            throw InputError(
                Tr::tr("row %1, column \"%2\"").arg(row).arg(m_layout[column].value().heading),
                error.message());
        }
        request.status = std::max(
            0, at(cells, m_layout[Column::Code] ? Column::Code : Column::Status).left(3).toInt());
        m_stampsAreSeconds =
            m_stampsAreSeconds && request.start % std::chrono::seconds(1) == Time();
        if (timestampsAreEnds())
            request.start -= request.service;
        const QString &url = at(cells, Column::Url);
        const QString &name = at(cells, Column::Name);
        if (!name.isEmpty()
            && (m_layout.dialect == Dialect::Plain || m_layout.dialect == Dialect::Nginx))
            request.identity = qHashMulti(0, name, url);
        const bool onlyHost =
            m_layout.dialect == Dialect::Plain && !url.isEmpty() && !url.contains(u'/');
        m_capture.add(request, name, onlyHost ? QLatin1String("http://") + url : url);
    }

    // k6 and nginx write a request down once it has ended.
    bool timestampsAreEnds() const
    {
        const std::optional<TableLayout::Place> &start = m_layout[Column::Start];
        return m_layout.dialect == Dialect::K6
               || (m_layout.dialect == Dialect::Nginx && start
                   && !start->heading.contains(u"start", Qt::CaseInsensitive));
    }

    void noteAssumptions()
    {
        m_capture.facts.hasStarts = m_layout[Column::Start].has_value();
        m_capture.facts.timestampsAreEnds = timestampsAreEnds();
        // Offsets that are whole seconds, or a single moment, are taken to mean just that.
        const Capture::Rows &rows = m_capture.rows();
        const bool isOfClock =
            !rows.empty() && rows.front().start != rows.back().start
            && (styleOf(Column::Start).moments || toSeconds(rows.front().start) >= 1e9);
        if (m_capture.facts.hasStarts && (timestampsAreEnds() || isOfClock) && m_stampsAreSeconds)
            m_capture.facts.timestampResolution = std::chrono::seconds(1);

        if (m_layout.headerRow == 0)
            m_capture.note(
                Tr::tr("There is no header, so the columns are taken as JMeter's default ones."));
        if (m_layout.dialect == Dialect::JMeter)
            noteJMeterStamps(m_capture);
        if (m_layout.dialect == Dialect::Nginx)
            m_capture.note(timestampsAreEnds()
                               ? Tr::tr("Read as an nginx log: request_time is in seconds, and the "
                                        "timestamp is the end time.")
                               : Tr::tr("Read as an nginx log: request_time is in seconds."));
        if (m_layout.dialect == Dialect::K6)
            m_capture.note(Tr::tr("Read as k6 results: only http_req_duration rows are used, and "
                                  "timestamp is taken as the end time."));
        if (m_layout.dialect == Dialect::Hey)
            m_capture.note(Tr::tr(
                "Read as hey results: times are in seconds. hey omits requests that ended in an "
                "error, such as a timeout or a refused connection, so they are missing here too."));
        if (m_layout.dialect == Dialect::Oha)
            m_capture.note(Tr::tr("Read as oha results: times are in seconds."));
        if (styleOf(Column::Duration).bare)
            m_capture.note(Tr::tr("The durations have no unit, and are taken as milliseconds."));
        if (styleOf(Column::Start).bare && m_layout.dialect == Dialect::Plain)
            m_capture.note(Tr::tr("The start times have no unit, and are taken as milliseconds, "
                                  "unless they are Unix timestamps."));
        if (!m_layout[Column::Start])
            m_capture.note(Tr::tr("There is no start column, so all jobs arrive at once."));
    }

    CaptureText &m_text;
    TableLayout m_layout;
    NumberReader m_numbers;
    DateTimeReader m_dateTimes;
    std::array<ColumnStyle, 3> m_styles{};
    SubResults m_subResults;
    std::int64_t m_dropped = 0;
    bool m_hasUrls = false;
    // Whether it is so in every row.
    bool m_startsAreRounded = true;
    bool m_durationsAreWhole = true;
    bool m_stampsAreSeconds = true;
    // Two large blocks, which go back to the system before the scenario is built.
    std::vector<std::int64_t> m_rows; ///< Their numbers.
    std::string m_cells;              ///< Each row's, up to its `Kind`, with a zero after each.
    Capture m_capture;
};

} // namespace

Capture readTable(CaptureText &text)
{
    return TableReader(text).read();
}

} // namespace qs
