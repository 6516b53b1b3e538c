#include "goal.h"

#include "field_json.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr std::string_view kStatusPrefix = "statuses.";

std::vector<Figure> makeFigures()
{
    std::vector<Figure> figures{{"jobs", Tr::tr("jobs")},
                                {"ok", Tr::tr("jobs ok")},
                                {"failed", Tr::tr("failed jobs")},
                                {"rejected", Tr::tr("rejected jobs")},
                                {"cancelled", Tr::tr("cancelled jobs")},
                                {"unfinished", Tr::tr("unfinished jobs")},
                                {"attempts", Tr::tr("attempts")},
                                {"injected", Tr::tr("injected faults")},
                                {"findings", Tr::tr("findings")},
                                {"makespan_ms", Tr::tr("run time"), Unit::Ms},
                                {"peak_in_flight", Tr::tr("most in flight")},
                                {"peak_queued", Tr::tr("longest queue")},
                                {"peak_tasks", Tr::tr("most tasks at once")},
                                {"producer_blocked_ms", Tr::tr("producer's wait"), Unit::Ms},
                                {"server_peak", Tr::tr("most on the server")},
                                {"bytes_sent", Tr::tr("bytes sent"), Unit::Bytes},
                                {"final_limit", Tr::tr("final limit")},
                                {"pool.created", Tr::tr("objects made")},
                                {"pool.create_errors", Tr::tr("factory errors")},
                                {"pool.peak_size", Tr::tr("largest pool")}};
    for (const auto &[path, name] : {std::pair("wait_ms.", Tr::tr("wait")),
                                     {"reply_ms.", Tr::tr("reply time")},
                                     {"latency_ms.", Tr::tr("total time")},
                                     {"bystander_ms.", Tr::tr("bystander delay")}}) {
        for (const char *part : {"mean", "p50", "p95", "p99", "max"}) {
            const QString word =
                std::string_view(part) == "max" ? Tr::tr("longest") : QLatin1String(part);
            figures.push_back(
                {std::string(path) + part, Tr::tr("%1 %2").arg(word, name), Unit::Ms});
        }
    }
    return figures;
}

const std::vector<Figure> &allFigures()
{
    static const std::vector<Figure> figures = makeFigures();
    return figures;
}

/// What is no label is taken for a path.
QString pathOfLabel(QString label)
{
    // Saved lessons may have these words.
    if (label == u"total time")
        return QStringLiteral("makespan_ms");
    if (label == u"most tasks alive")
        return QStringLiteral("peak_tasks");
    label.replace(QLatin1String(" latency"), u' ' + Tr::tr("total time"));
    const std::optional<Figure> status =
        findFigure(std::string(kStatusPrefix) + label.section(u' ', -1).toStdString());
    if (status && status->label == label)
        return QString::fromStdString(status->path);
    const auto found = std::ranges::find(allFigures(), label, &Figure::label);
    return found == allFigures().end() ? label : QString::fromStdString(found->path);
}

QString boundText(const Goal &goal)
{
    const QString form = goal.relation == u"<="
                             ? (goal.value == 0 ? Tr::tr("%1") : Tr::tr("at most %1"))
                         : goal.relation == u">=" ? Tr::tr("at least %1")
                         : goal.relation == u"<"  ? Tr::tr("under %1")
                         : goal.relation == u">"  ? Tr::tr("over %1")
                                                  : Tr::tr("exactly %1");
    return form.arg(formatValue(goal.value, goal.figure.unit));
}

} // namespace

std::optional<double> Figure::in(const Json &summary) const
{
    const Json *value = &summary;
    for (const QString &key : QString::fromStdString(path).split(u'.')) {
        const auto found = value->find(key.toStdString());
        if (found == value->end())
            return path.starts_with(kStatusPrefix) ? std::optional(0.0) : std::nullopt;
        value = &*found;
    }
    if (value->is_array())
        return static_cast<double>(value->size());
    return value->is_number() ? std::optional(value->get<double>()) : std::nullopt;
}

std::optional<Figure> findFigure(const std::string &path)
{
    static const QRegularExpression status(
        QStringLiteral("^statuses\\.([1-5]\\d\\d|timeout|dropped|cancelled)$"));
    if (const auto match = status.match(QString::fromStdString(path)); match.hasMatch())
        return Figure{path, Tr::tr("attempts that got %1").arg(match.captured(1))};
    const auto found = std::ranges::find(allFigures(), path, &Figure::path);
    return found == allFigures().end() ? std::nullopt : std::optional(*found);
}

Figure requireFigure(const std::string &path)
{
    if (std::optional<Figure> figure = findFigure(path))
        return *figure;
    std::vector<std::string> known{"statuses.429"};
    for (const Figure &figure : allFigures())
        known.push_back(figure.path);
    throw InputError(Tr::tr("%1 is no figure of a summary; did you mean \"%2\"?")
                         .arg(quoteJson(path), QString::fromStdString(nearestName(path, known))));
}

Bound Bound::parse(const QString &text)
{
    static const QRegularExpression form(
        QStringLiteral(R"(^\s*([\w.]+)\s*(<=|>=|<|>|==?)\s*(\S+)\s*$)"));
    const QRegularExpressionMatch match = form.match(text);
    bool isNumber = false;
    const double value = match.captured(3).toDouble(&isNumber);
    if (!isNumber || !std::isfinite(value)) {
        throw InputError(Tr::tr("%1 is no bound; write a figure, one of <= < = > >=, and a number, "
                                "such as latency_ms.p95<800")
                             .arg(quoteJson(text.toStdString())));
    }
    return {match.captured(1).toLower().toStdString(), match.captured(2), value};
}

bool Bound::allows(std::optional<double> figure) const
{
    if (!figure)
        return false;
    return *figure == value ? relation.contains(u'=')
                            : relation.startsWith(*figure < value ? u'<' : u'>');
}

Goal Goal::parse(const QString &text)
{
    static const QRegularExpression form(
        QStringLiteral(R"(^([^<>=]+)([<>=].*?)(?:(?<=\d)\s*(ms|s))?\s*$)"));
    const QRegularExpressionMatch match = form.match(text);
    const QString named = match.captured(1).simplified().toLower();
    Bound bound = Bound::parse(match.hasMatch() ? pathOfLabel(named) + match.captured(2) : text);
    const Figure figure = requireFigure(bound.path);
    if (match.hasCaptured(3) && figure.unit != Unit::Ms)
        throw InputError(Tr::tr("%1 is no time, so its bound takes no unit")
                             .arg(quoteJson(named.toStdString())));
    bound.value *= match.captured(3) == u"s" ? 1000 : 1;
    return {bound, figure};
}

QString Goal::text() const
{
    return Tr::tr("%1: %2").arg(figure.label, boundText(*this));
}

QString Goal::shortfall(const Json &summary) const
{
    const std::optional<double> actual = figure.in(summary);
    QString shown = actual ? formatValue(*actual, figure.unit) : Tr::tr("none");
    if (actual && shown == formatValue(value, figure.unit)) // Rounding would hide the miss.
        shown = formatNumber(*actual) + (figure.unit == Unit::Ms ? Tr::tr(" ms") : QString());
    return Tr::tr("%1: %2, but it must be %3").arg(figure.label, shown, boundText(*this));
}

} // namespace qs
