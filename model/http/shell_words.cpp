#include "shell_words.h"

#include "input_error.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// Replaces each match with what `meaning` makes of it.
template <typename Meaning>
QByteArray translate(const QString &text, const QRegularExpression &pattern, Meaning meaning)
{
    QByteArray bytes;
    qsizetype from = 0;
    for (const QRegularExpressionMatch &match : pattern.globalMatch(text)) {
        bytes += text.mid(from, match.capturedStart() - from).toUtf8() + meaning(match);
        from = match.capturedEnd();
    }
    return bytes + text.mid(from).toUtf8();
}

/// What stands in `$'...'`.
QByteArray withCEscapes(const QString &text)
{
    static const QRegularExpression escape(QStringLiteral(
        R"((?s)((?:\\u[[:xdigit:]]{4})+)|\\x([[:xdigit:]]{1,2})|\\([0-7]{1,3})|\\([nrt\\'"]))"));
    return translate(text, escape, [](const QRegularExpressionMatch &match) {
        QString units;
        for (const QString &digits :
             match.captured(1).split(QLatin1String("\\u"), Qt::SkipEmptyParts))
            units += QChar(digits.toUShort(nullptr, 16));
        if (match.hasCaptured(1))
            return units.toUtf8();
        if (match.hasCaptured(4))
            return match.captured(4).toLatin1().replace('n', '\n').replace('r', '\r').replace('t',
                                                                                              '\t');
        const int byte = match.hasCaptured(2) ? match.captured(2).toInt(nullptr, 16)
                                              : match.captured(3).toInt(nullptr, 8);
        return QByteArray(1, static_cast<char>(byte));
    });
}

/// What stands in double quotes, or in none.
QByteArray withoutBackslashes(const QString &text, bool isQuoted, bool hasVariables)
{
    static const QRegularExpression special(
        QStringLiteral(R"((?s)\\(.)|\$\{?[A-Za-z_]\w*\}?|\$\(|`)"));
    return translate(text, special, [&](const QRegularExpressionMatch &match) {
        if (!match.hasCaptured(1) && hasVariables) {
            throw InputError(
                Tr::tr("it has %1, which only a shell can fill in; put the value in its place")
                    .arg(match.captured().left(40)));
        }
        const QString escaped = match.captured(1);
        if (escaped == u'\n')
            return QByteArray();
        const bool isEscape =
            !escaped.isEmpty() && (!isQuoted || QStringView(u"\"\\$`").contains(escaped));
        return (isEscape ? escaped : match.captured()).toUtf8();
    });
}

} // namespace

QByteArrayList shellWords(const QString &command)
{
    static const QRegularExpression caret(QStringLiteral(R"((?s)\^(?:\n|\s(?=\s)|(.)))"));
    static const QRegularExpression ofWindows(QStringLiteral(R"(\A[^']*?\s(\^"|\^\s))"));
    // A box for one line turns the end of a continued line into a space.
    static const QRegularExpression piece(QStringLiteral(
        R"re((?s)\G(?:(?<gap>(?:\s|\\\n|(?<=\s)[\\`](?:\s|\z))++)|'(?<single>[^']*+)'|\$'(?<c>(?:[^\\']++|\\.)*+)')re"
        R"re(|"(?<double>(?:[^\\"]++|\\.)*+)"|(?<end>(?<=\s)(?:[|;>#]|&&|2>)|;\s*\z)|(?<bare>(?:[^\s'"\\$;]++|\\[^\n]|\$(?!')|;(?!\s*\z))++)))re"));
    QString text = QString(command).remove(u'\r');
    const bool isForWindows = text.contains(ofWindows);
    if (isForWindows)
        text.replace(caret, QStringLiteral("\\1"));

    QByteArrayList words;
    bool isInWord = false;
    for (qsizetype at = 0; at < text.size();) {
        const QRegularExpressionMatch match = piece.match(text, at);
        if (!match.hasMatch())
            throw InputError(Tr::tr("the quote at character %1 is never closed").arg(at + 1));
        at = match.capturedEnd();
        if (match.hasCaptured(u"end"))
            break;
        if (!std::exchange(isInWord, !match.hasCaptured(u"gap")) && isInWord)
            words.emplace_back();
        if (isInWord) {
            words.last() += match.captured(u"single").toUtf8() + withCEscapes(match.captured(u"c"))
                            + withoutBackslashes(match.captured(u"double"), true, !isForWindows)
                            + withoutBackslashes(match.captured(u"bare"), false, !isForWindows);
        }
    }
    return words;
}

} // namespace qs
