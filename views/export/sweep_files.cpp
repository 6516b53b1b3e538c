#include "sweep_files.h"

#include "sweep_plot.h"

namespace qs {

namespace {

constexpr auto kPageStyle = R"(
body { font: 16px/1.45 system-ui, sans-serif; color: #1c2026; background: #fff; max-width: 960px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; line-height: 1.25; margin: .2em 0 .8em }
h2 { font-size: 1em; margin: 1.4em 0 .3em }
p { margin: .3em 0 }
.from { color: #5b6470 }
.doubt { border-left: 4px solid #b26a00; background: #fff4e0; padding: .5em .8em }
svg { width: 100%; height: auto; margin-top: 1em }
dl { display: grid; grid-template-columns: repeat(2, auto 1fr); gap: .1em 1.2em; margin: 0 }
dt { color: #5b6470 }
dd { margin: 0 }
summary { font-weight: bold; margin-top: 1.4em; cursor: pointer }
table { border-collapse: collapse; font-size: .9em; margin-top: .5em }
th, td { text-align: left; padding: .15em 1.4em .15em 0; border-bottom: 1px solid #dde1e6 }
.chosen { font-weight: bold }
)";

/// `opening` may have attributes. `inner` is HTML.
QString htmlElement(const char *opening, const QString &inner)
{
    const QString tag = QLatin1String(opening);
    return u'<' + tag + u'>' + inner + QLatin1String("</") + tag.section(u' ', 0, 0)
           + QLatin1String(">\n");
}

QString htmlText(const char *opening, const QString &text)
{
    return htmlElement(opening, text.toHtmlEscaped());
}

QString figuresHtml(const SweepTable &table)
{
    QString rows;
    const QList<QStringList> cells = table.cells();
    for (qsizetype row = 0; row < cells.size(); ++row) {
        QString inner;
        for (const QString &cell : cells[row])
            inner += htmlText(row == 0 ? "th" : "td", cell);
        const bool isChosen = table.chosen && std::cmp_equal(*table.chosen + 1, row);
        rows += htmlElement(isChosen ? "tr class=chosen" : "tr", inner);
    }
    return htmlElement("details",
                       htmlText("summary", Tr::tr("The figures")) + htmlElement("table", rows));
}

QString plotHtml(const SweepTable &table)
{
    const QByteArray svg =
        paintSvg({960, 440}, Theme::light(), {}, [&](Canvas &canvas, QSizeF size, const Frame &) {
            paintSweep(canvas, {QPointF(), size}, table);
        });
    return QString::fromUtf8(svg.mid(svg.indexOf("<svg")));
}

} // namespace

Paint sweepPicture(SweepTable table)
{
    return [table = std::move(table)](Canvas &canvas, QSizeF size, const Frame &) {
        constexpr double kScale = 1.5;
        canvas.painter.scale(kScale, kScale);
        const QRectF area({}, size / kScale);
        canvas.text({20, 8, area.width() - 40, 30}, table.headline, kHeadingType,
                    canvas.theme.text);
        canvas.text({20, 34, area.width() - 40, 18},
                    table.title.isEmpty()
                        ? Tr::tr("Simulated · %1").arg(table.question)
                        : Tr::tr("Simulated · %1 · %2").arg(table.title, table.question),
                    kSmallType, canvas.theme.muted());
        paintSweep(canvas, area.adjusted(0, 58, 0, -4), table);
    };
}

QByteArray sweepPage(const SweepTable &table)
{
    QString settings;
    for (const SweepTable::Axis &axis : table.axes) {
        constexpr qsizetype kMaxListed = 24;
        const QString values = axis.values.size() <= kMaxListed
                                   ? axis.values.join(Tr::tr(", "))
                                   : Tr::tr("%1 values from %2 to %3")
                                         .arg(formatCount(axis.values.size()), axis.values.first(),
                                              axis.values.last());
        settings += htmlText("dt", axis.title) + htmlText("dd", values);
    }
    for (const SweepTable::Fact &fact : table.settings)
        settings += htmlText("dt", fact.label) + htmlText("dd", fact.value);

    const QString from = table.title.isEmpty()
                             ? Tr::tr("A sweep by Queuescope")
                             : Tr::tr("%1: a sweep by Queuescope").arg(table.title);
    const QString head =
        QLatin1String("<meta charset=utf-8>\n<meta name=viewport content='width=device-width'>\n")
        + htmlText("title", from) + htmlElement("style", QLatin1String(kPageStyle));
    const QString body =
        htmlText("p class=from", from) + htmlText("h1", table.question)
        + htmlText("h2", Tr::tr("Answer"))
        + htmlElement("p", htmlText("strong", table.headline) + table.reasons.toHtmlEscaped())
        + htmlText("h2", Tr::tr("Basis"))
        + htmlText(table.isInDoubt() ? "p class=doubt" : "p", table.basisText) + plotHtml(table)
        + htmlText("h2", Tr::tr("Settings")) + htmlElement("dl", settings) + figuresHtml(table);
    return "<!DOCTYPE html>\n"
           + htmlElement("html lang=en", htmlElement("head", head) + htmlElement("body", body))
                 .toUtf8();
}

} // namespace qs
