#include "json.h"

#include "format.h"

#include <QRegularExpression>

#include <cmath>

namespace qs {
namespace {

/// Builds a document as the library's own builder does, within bounds.
class DocumentBuilder final : public nlohmann::json_sax<Json>
{
public:
    DocumentBuilder(std::string_view text, Json &root) : m_text(text), m_root(root) {}

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t & /*text*/) override
    {
        return add(value);
    }
    bool string(string_t &value) override { return add(std::move(value)); }
    bool binary(binary_t & /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t &name) override
    {
        Json &object = *m_open.back();
        if (object.size() >= kMaxKeys)
            throw InputError(path(), Tr::tr("has more than %1 fields").arg(kMaxKeys));
        if (object.contains(name))
            throw InputError(path(), Tr::tr("has the field %1 twice").arg(quoteJson(name)));
        object[name] = nullptr;
        return true;
    }

    bool parse_error(std::size_t offset, const std::string & /*token*/,
                     const Json::exception &error) override
    {
        const std::string_view before = m_text.substr(0, std::max<std::size_t>(offset, 1) - 1);
        const std::string_view line = before.substr(before.rfind('\n') + 1);
        static const QRegularExpression preamble(
            QStringLiteral(R"(^\[[^\]]*\] (parse error.*? - )?|; last read: '.*'(?=; expected|$))"),
            QRegularExpression::DotMatchesEverythingOption);
        throw InputError(
            Tr::tr("line %1, column %2")
                .arg(std::ranges::count(before, '\n') + 1)
                .arg(QString::fromUtf8(line.data(), std::ssize(line)).size() + 1),
            Tr::tr("this is not valid JSON: %1")
                .arg(printable(QString::fromUtf8(error.what()).remove(preamble).left(200))));
    }

private:
    static constexpr std::size_t kMaxDepth = 64;
    static constexpr std::size_t kMaxKeys = 1000;

    Json &place(Json value)
    {
        if (m_open.empty())
            return m_root = std::move(value);
        Json &parent = *m_open.back();
        return parent.is_array() ? parent.emplace_back(std::move(value))
                                 : parent.back() = std::move(value);
    }

    bool add(Json value)
    {
        place(std::move(value));
        return true;
    }

    bool open(Json container)
    {
        if (m_open.size() >= kMaxDepth)
            throw InputError(Tr::tr("nests deeper than the limit of %1 levels").arg(kMaxDepth));
        m_open.push_back(&place(std::move(container)));
        return true;
    }

    bool close()
    {
        m_open.pop_back();
        return true;
    }

    QString path() const
    {
        QStringList parts;
        for (std::size_t level = 0; level + 1 < m_open.size(); ++level) {
            const Json &parent = *m_open[level];
            parts << (parent.is_array() ? QString::number(parent.size() - 1)
                                        : QString::fromStdString(std::prev(parent.end()).key()));
        }
        return printable(parts.join(u'.').left(200));
    }

    std::string_view m_text;
    Json &m_root;
    std::vector<Json *> m_open;
};

} // namespace

Json parseJson(std::string_view text)
{
    Json root;
    DocumentBuilder builder(text, root);
    Json::sax_parse(text, &builder);
    return root;
}

std::string dumpJson(const Json &json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json jsonNumber(double value)
{
    const bool whole = value == std::floor(value) && std::abs(value) < 9e18;
    return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json jsonMs(Time time)
{
    return time == kNever ? Json() : jsonNumber(toMs(time));
}

Json jsonTexts(const QStringList &texts)
{
    Json list = Json::array();
    for (const QString &text : texts)
        list.push_back(text.toStdString());
    return list;
}

QString quoteJson(const Json &json)
{
    constexpr qsizetype kMaxLength = 60;
    const QString text = printable(QString::fromStdString(dumpJson(json)));
    return text.size() > kMaxLength ? text.left(kMaxLength) + u'…' : text;
}

} // namespace qs
