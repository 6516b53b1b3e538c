#include "request_parser.h"

#include <boost/beast/http/parser.hpp>

namespace qs {

namespace http = boost::beast::http;

/// A Beast body that only points at the latest piece, so that one of any size needs no memory.
struct LatestPiece
{
    using value_type = QByteArrayView;

    class reader // Beast looks for this name.
    {
    public:
        template <typename Header>
        reader(Header & /*header*/, value_type &piece) : m_piece(piece)
        {}

        static void init(const boost::optional<std::uint64_t> & /*length*/,
                         boost::beast::error_code &error)
        {
            error = {};
        }

        static void finish(boost::beast::error_code &error) { error = {}; }

        std::size_t put(boost::asio::const_buffer buffer, boost::beast::error_code &error)
        {
            error = {};
            m_piece = {static_cast<const char *>(buffer.data()),
                       static_cast<qsizetype>(buffer.size())};
            return buffer.size();
        }

    private:
        value_type &m_piece;
    };
};

struct RequestParser::Beast
{
    http::request_parser<LatestPiece> parser;
};

namespace {

QByteArray toBytes(boost::beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

} // namespace

RequestParser::RequestParser()
{
    restart();
}

RequestParser::~RequestParser() = default;

void RequestParser::restart()
{
    m_beast = std::make_unique<Beast>();
    m_beast->parser.header_limit(kMaxHeaderBytes);
    m_beast->parser.body_limit(std::numeric_limits<qint64>::max());
    m_request = {};
}

RequestParser::Step RequestParser::parse(QByteArrayView input)
{
    // Empty lines before a request are no part of it: RFC 9112, section 2.2.
    if (!hasBegun() && (input.startsWith('\r') || input.startsWith('\n')))
        return {1};
    auto &parser = m_beast->parser;
    const bool hadHead = hasHead();
    boost::beast::error_code error;
    Step step{static_cast<qsizetype>(
        parser.put(boost::asio::const_buffer(input.data(), input.size()), error))};
    if (error && error != http::error::need_more)
        return {.refusal = error == http::error::header_limit ? 431 : 400};

    auto &message = parser.get();
    step.endsHead = !hadHead && hasHead();
    if (step.endsHead) {
        m_request = {.method = toBytes(message.method_string()),
                     .target = toBytes(message.target()),
                     .keepsAlive = parser.keep_alive(),
                     .takesChunks = message.version() >= 11};
        if (parser.chunked())
            m_request.length.reset();
        else
            m_request.length = static_cast<qint64>(parser.content_length().value_or(0));
        for (const auto &field : message)
            m_request.headers.emplace_back(toBytes(field.name_string()), toBytes(field.value()));
    }
    step.body = std::exchange(message.body(), {});
    m_request.bodyBytes += step.body.size();
    return step;
}

bool RequestParser::hasBegun() const
{
    return m_beast->parser.got_some();
}

bool RequestParser::hasHead() const
{
    return m_beast->parser.is_header_done();
}

bool RequestParser::isDone() const
{
    return m_beast->parser.is_done();
}

} // namespace qs
