#include "field_json.h"
#include "reference.h"

#include <QRegularExpression>

namespace qs::test {
namespace {

QString inCode(const std::string &text)
{
    return text.empty() ? QString() : u'`' + QString::fromStdString(text) + u'`';
}

QString markdownRow(const QStringList &cells)
{
    return QStringLiteral("| %1 |\n").arg(cells.join(QLatin1String(" | ")));
}

QString boundText(double bound)
{
    const double exponent = std::round(std::log10(std::max(std::abs(bound), 1.0)));
    if (exponent < 6 || std::abs(bound) != std::pow(10, exponent))
        return formatNumber(bound, 6);
    return QLatin1String(bound < 0 ? "-" : "") + QStringLiteral("10^%1").arg(exponent);
}

QString valuesText(const FieldRange &range)
{
    QStringList values;
    for (const Choice &choice : range.choices)
        values << inCode(choice.name.empty() ? "null" : choice.name);
    if (range.type == FieldType::Choice)
        return values.join(QLatin1String(", "));
    if (range.type == FieldType::Flag)
        return QStringLiteral("`true`, `false`");
    if (range.type == FieldType::Text)
        return QStringLiteral("text");
    if (range.type == FieldType::Sentences)
        return QStringLiteral("a list of texts");
    if (range.type == FieldType::Curve)
        return QStringLiteral("a list of `[requests at once, stretch]`");

    QString text = QStringLiteral("%1 to %2").arg(boundText(range.min), boundText(range.max));
    if (range.type != FieldType::Number)
        text += QLatin1String(range.type == FieldType::Count ? ", whole" : ", or a distribution");
    if (!range.listMeans.isEmpty())
        text += QLatin1String("; or a list of ") + range.listMeans;
    return range.nullMeans.isEmpty() ? text : text + QLatin1String("; `null`: ") + range.nullMeans;
}

QString tableNameOf(const FieldInfo &field)
{
    const std::string section(field.section());
    return QString::fromStdString(section.empty() ? "top" : section);
}

template <typename Owner>
QString fieldRow(const Field<Owner> &field)
{
    QString byDefault = field.range.unsetMeans;
    if (byDefault.isEmpty()) {
        byDefault = field.range.required ? QStringLiteral("required")
                                         : inCode(dumpJson(writeValue(field.get(Owner()))));
    }
    return markdownRow({inCode(field.path), byDefault, valuesText(field.range), field.help});
}

QString tableText(const QString &name)
{
    if (name == u"commands") {
        QString text = QStringLiteral("| `do` | other field | effect |\n| --- | --- | --- |\n");
        for (const VerbInfo &verb : verbs())
            text += markdownRow({inCode(verb.name), inCode(verb.argument), verb.help});
        return text;
    }
    QString text =
        QStringLiteral("| field | default | values | meaning |\n| --- | --- | --- | --- |\n");
    for (const Field<JobGroup> &field : groupFields())
        text += name == u"jobs" ? fieldRow(field) : QString();
    for (const Field<Scenario> &field : scenarioFields())
        text += name == tableNameOf(field) ? fieldRow(field) : QString();
    return text;
}

} // namespace

QStringList tableNames()
{
    QStringList names{QStringLiteral("jobs"), QStringLiteral("commands")};
    for (const FieldInfo &field : scenarioFields())
        names << tableNameOf(field);
    names.removeDuplicates();
    return names;
}

QString withFreshTables(const QString &page)
{
    QString fresh = page;
    for (const QString &name : tableNames()) {
        const QString marker = QStringLiteral("<!-- table: %1 -->\n").arg(name);
        const QRegularExpression table(QRegularExpression::escape(marker)
                                       + QLatin1String(R"((\|.*\n)*)"));
        fresh.replace(table, marker + tableText(name));
    }
    return fresh;
}

} // namespace qs::test
