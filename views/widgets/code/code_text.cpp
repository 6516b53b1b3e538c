#include "code_text.h"

#include "format.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr QLatin1String kCodeFace("font-family:'DejaVu Sans Mono',monospace");
constexpr QLatin1String kCodeGround("background-color:rgba(128,136,160,40)");

QString proseToHtml(const QString &prose)
{
    return keepUnitsWithNumbers(prose).toHtmlEscaped();
}

// As in Markdown, code that has a backtick of its own stands between two on each side.
QString sentenceToHtml(const QString &line)
{
    static const QRegularExpression span(QStringLiteral("(?<!`)(`+)(?!`)(.+?)(?<!`)\\1(?!`)"));
    QString html;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &match : span.globalMatch(line)) {
        html += proseToHtml(line.mid(done, match.capturedStart() - done));
        html += QStringLiteral("<span style=\"%1;%2\">%3</span>")
                    .arg(kCodeFace, kCodeGround, match.captured(2).trimmed().toHtmlEscaped());
        done = match.capturedEnd();
    }
    return html + proseToHtml(line.mid(done));
}

QString codeBlockToHtml(const QStringList &lines, int gapAbove)
{
    QString html;
    for (const QString &line : lines) {
        html +=
            QStringLiteral("<p style=\"margin:0;white-space:pre-wrap;%1%2\">%3</p>")
                .arg(kCodeFace, QLatin1String(line.isEmpty() ? ";-qt-paragraph-type:empty" : ""),
                     line.toHtmlEscaped());
    }
    return QStringLiteral("<table width=\"100%\" cellspacing=\"0\" cellpadding=\"6\" "
                          "style=\"margin-top:%1px;%2\"><tr><td>%3</td></tr></table>")
        .arg(QString::number(gapAbove), kCodeGround, html);
}

} // namespace

QString textWithCode(const QString &text)
{
    static const QRegularExpression fence(QStringLiteral(R"(\A\s*```\w*\s*\z)"));
    const QStringList lines = text.split(u'\n');
    QString html;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const int gapAbove = html.isEmpty() ? 0 : 6;
        if (lines[index].contains(fence)) {
            QStringList code;
            while (++index < lines.size() && !lines[index].contains(fence))
                code << lines[index];
            html += codeBlockToHtml(code, gapAbove);
        } else if (!lines[index].trimmed().isEmpty()) {
            html += QStringLiteral("<p style=\"margin:%1px 0 0;white-space:pre-wrap\">%2</p>")
                        .arg(QString::number(gapAbove), sentenceToHtml(lines[index]));
        }
    }
    return html;
}

} // namespace qs
