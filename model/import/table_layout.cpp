#include "table_layout.h"

#include "cell_text.h"
#include "csv_rows.h"
#include "input_error.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr std::int64_t kMaxTitleRows = 50;

/// For each `Column`, the headings that can name it, the likeliest first.
struct ColumnNames
{
    Dialect dialect;
    const char *signature; ///< Headings that this tool's files all have.
    std::array<const char *, kColumnKinds> headings;
    std::optional<double> timeUnit = {};
};

const ColumnNames kColumnNames[] = {
    {Dialect::K6,
     "metricname metricvalue",
     {"metricvalue", "timestamp", "", "", "status", "name url", "url", "", "metricname", "", ""},
     1},
    {Dialect::Hey,
     "responsetime offset statuscode",
     {"responsetime", "offset", "", "", "statuscode", "", "", "", "", "", ""},
     1000},
    {Dialect::Oha,
     "requeststart requestduration",
     {"requestduration", "requeststart", "", "", "status", "", "", "", "", "", ""},
     1000},
    {Dialect::JMeter,
     "timestamp elapsed",
     {"elapsed", "timestamp", "sentbytes size", "priority", "success responsecode status",
      "label name", "url", "responsecode", "responsemessage", "threadname", "allthreads"},
     1},
    {Dialect::Nginx,
     "requesttime",
     {"requesttime", "start starttime msec timeiso8601 timelocal timestamp datetime time date",
      "requestlength", "", "status", "uri requesturi path url request", "url host", "", "", "", ""},
     1000},
    {Dialect::Plain,
     "",
     {"duration servicetime service responsetime elapsedtime elapsed timetaken took latency time",
      "start starttime started startedat arrival arrivaltime arrive at offset timestamp datetime "
      "time date",
      "size filesize bodysize bytes", "priority prio",
      "status statuscode httpstatus code result outcome",
      "name label file filename job request path url", "url host", "", "", "", ""}}};

QStringList wordsOf(const char *list)
{
    return QString::fromLatin1(list).split(u' ', Qt::SkipEmptyParts);
}

/// The unit that follows `word` in the heading: 0 for none, and unset if it is another heading.
std::optional<double> unitAfter(const QString &heading, const QString &word, Column column)
{
    if (!heading.startsWith(word))
        return std::nullopt;
    const QString rest = heading.mid(word.size());
    if (rest.isEmpty() || (column == Column::Start && rest == u"utc"))
        return 0;
    const Unit unit = column == Column::Size    ? Unit::Bytes
                      : column <= Column::Start ? Unit::Ms
                                                : Unit::None;
    return unitSize(rest.startsWith(QLatin1String("in")) ? rest.mid(2) : rest, unit);
}

void placeColumn(TableLayout &layout, const QStringList &headings, const ColumnNames &names,
                 Column column)
{
    const auto kind = static_cast<std::size_t>(column);
    std::optional<TableLayout::Place> &place = layout.places.at(kind);
    for (const QString &word : wordsOf(names.headings.at(kind))) {
        for (std::size_t index = 0; index < layout.header.size(); ++index) {
            const std::optional<double> unit =
                unitAfter(headings[static_cast<qsizetype>(index)], word, column);
            if (!unit
                || (column == Column::Start && layout[Column::Duration]
                    && layout[Column::Duration]->index == index))
                continue;
            const QString heading =
                printable(QString::fromStdString(layout.header[index]).trimmed());
            if (place && column <= Column::Size)
                throw InputError(
                    Tr::tr("row %1: the columns \"%2\" and \"%3\" mean the same; remove one")
                        .arg(layout.headerRow)
                        .arg(place->heading, heading));
            const bool toolKnows =
                column == Column::Duration
                || (column == Column::Start
                    && (names.dialect == Dialect::Hey || names.dialect == Dialect::Oha));
            place = {index, heading, *unit > 0 ? unit : toolKnows ? names.timeUnit : std::nullopt};
        }
        if (place)
            return;
    }
}

TableLayout readHeader(char separator, std::int64_t row, const std::vector<std::string> &cells)
{
    static const QRegularExpression decoration(QStringLiteral(R"([\W_]+)"),
                                               QRegularExpression::UseUnicodePropertiesOption);

    QStringList headings;
    for (const std::string &cell : cells)
        headings << QString::fromStdString(cell.substr(0, 100)).toLower().remove(decoration);
    const ColumnNames &names = *std::ranges::find_if(kColumnNames, [&](const ColumnNames &each) {
        return std::ranges::all_of(wordsOf(each.signature),
                                   [&](const QString &word) { return headings.contains(word); });
    });
    const auto layOutBy = [&](const ColumnNames &words) {
        TableLayout layout{words.dialect, separator, row, cells};
        for (std::size_t kind = 0; kind < kColumnKinds; ++kind)
            placeColumn(layout, headings, words, static_cast<Column>(kind));
        return layout;
    };
    if (names.dialect == Dialect::Nginx) {
        // Beside a column that is plainly the duration, "request time" is when it was made.
        TableLayout plain = layOutBy(*std::rbegin(kColumnNames));
        if (plain[Column::Duration]
            && headings[static_cast<qsizetype>(plain[Column::Duration]->index)] != u"time")
            return plain;
    }
    return layOutBy(names);
}

/// The columns that JMeter saves by default, if `cells` are a sample in them.
std::vector<std::string> jmeterHeaderFor(const std::vector<std::string> &cells)
{
    static const QRegularExpression sample(
        QStringLiteral(R"(\A\d[\d/:.,E+ -]{9,}\n\d+\n(true|false)\z)"),
        QRegularExpression::CaseInsensitiveOption);
    constexpr std::size_t kSuccess = 7;
    if (cells.size() <= kSuccess
        || !QString::fromStdString(cells[0] + '\n' + cells[1] + '\n' + cells[kSuccess])
                .contains(sample))
        return {};
    std::vector<std::string> header{"timeStamp",       "elapsed",    "label",    "responseCode",
                                    "responseMessage", "threadName", "dataType", "success"};
    // The later ones have changed from version to version: 16 in all since 3.1, and the URL
    // since 5.
    if (cells.size() == 16 || cells.size() == 17)
        header.insert(header.end(), {"failureMessage", "bytes", "sentBytes", "grpThreads",
                                     "allThreads", cells.size() == 17 ? "URL" : "Latency"});
    header.resize(cells.size());
    return header;
}

std::pair<std::ptrdiff_t, std::size_t> scoreOf(const TableLayout &layout)
{
    if (!layout[Column::Duration])
        return {};
    const auto known =
        std::ranges::count_if(layout.places, [](const auto &place) { return place.has_value(); });
    // "Duration, s" alone on its line is one heading, not two.
    const bool splitsUnit =
        layout.header.size() == 2
        && unitSize(QString::fromStdString(layout.header[1]).trimmed(), Unit::Ms);
    return {known, splitsUnit ? 0 : layout.header.size()};
}

} // namespace

TableLayout TableLayout::find(std::string_view head)
{
    TableLayout best;
    // The comma comes last: in a table of one column it can only be a decimal mark.
    for (const char separator : {'\t', ';', '|', ','}) {
        std::string_view rest = head.substr(0, std::size_t{1} << 16U);
        forEachRow([&] { return std::exchange(rest, {}); }, separator,
                   [&](std::int64_t row, const std::vector<std::string> &cells) {
                       if (row > kMaxTitleRows)
                           return;
                       const std::vector<std::string> implied =
                           row == 1 ? jmeterHeaderFor(cells) : std::vector<std::string>();
                       if (TableLayout layout = implied.empty() ? readHeader(separator, row, cells)
                                                                : readHeader(separator, 0, implied);
                           scoreOf(layout) > scoreOf(best))
                           best = std::move(layout);
                   });
    }
    if (!best[Column::Duration]) {
        throw InputError(Tr::tr("none of its first %1 rows is a header with a duration. A table "
                                "needs a column such as "
                                "\"duration (ms)\". Other files must be HAR, an access log, or the "
                                "results of JMeter, k6, oha or "
                                "hey; JMeter's need a header unless they have its default columns")
                             .arg(kMaxTitleRows));
    }
    return best;
}

} // namespace qs
