#include "csv_rows.h"

#include <boost/spirit/home/x3.hpp>

namespace qs {
namespace {

namespace x3 = boost::spirit::x3;

/// RFC 4180, but that spaces may stand around a cell and a stray quote is text. Returns false for a
/// quote that does not close.
bool parseRow(const char *&at, const char *end, char separator, std::vector<std::string> &cells)
{
    constexpr std::size_t kMaxCells = 20'000;
    const auto boundary = x3::lit(separator) | x3::eol | x3::eoi;
    const auto spaces = *x3::lit(' ');
    const auto closing = '"' >> spaces >> &boundary;
    const auto quoted = *((x3::char_('"') >> '"') | (x3::char_ - closing)) >> closing;
    const auto bare = *(x3::char_ - boundary);

    cells.clear();
    do {
        std::string cell;
        if (x3::parse(at, end, spaces >> '"')) {
            if (!x3::parse(at, end, quoted, cell))
                return false;
        } else {
            x3::parse(at, end, x3::omit[spaces] >> bare, cell);
            cell.erase(cell.find_last_not_of(' ') + 1);
        }
        if (cells.size() < kMaxCells)
            cells.push_back(std::move(cell));
    } while (x3::parse(at, end, x3::lit(separator)));
    x3::parse(at, end, x3::eol);
    return true;
}

} // namespace

std::optional<std::int64_t>
forEachRow(const std::function<std::string_view()> &nextPiece, char separator,
           const std::function<void(std::int64_t, const std::vector<std::string> &)> &take)
{
    std::string text;
    std::vector<std::string> cells;
    std::int64_t row = 0;
    for (bool more = true; more;) {
        // Twice what is left over, so that a long row is not parsed anew for every piece.
        for (const std::size_t left = text.size(); more && text.size() <= 2 * left;) {
            const std::string_view piece = nextPiece();
            more = !piece.empty();
            text += piece;
        }
        const char *done = text.data();
        const char *const end = done + text.size();
        for (const char *at = done; at != end; done = at) {
            const bool closed = parseRow(at, end, separator, cells);
            if (more && (!closed || at == end))
                break;
            if (!closed)
                return row + 1;
            take(++row, cells);
        }
        text.erase(0, done - text.data());
    }
    return std::nullopt;
}

} // namespace qs
