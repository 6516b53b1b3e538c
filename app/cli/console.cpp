#include "console.h"

#include "format.h"
#include "input_error.h"
#include "native_paths.h"
#include "platform.h"

#include <QFile>

namespace qs {
namespace {

bool writeTo(std::FILE *stream, const QByteArray &bytes)
{
    const auto size = static_cast<std::size_t>(bytes.size());
    return std::fwrite(bytes.data(), 1, size, stream) == size && std::fflush(stream) == 0;
}

} // namespace

QString tabulate(const Rows &rows)
{
    QList<qsizetype> widths;
    for (const QStringList &row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column + 1 < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size() + 2);
    }
    QString text;
    for (const QStringList &row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            text +=
                printable(row[column]).leftJustified(column + 1 < row.size() ? widths[column] : 0);
        text += u'\n';
    }
    return text;
}

void printResult(const QString &text)
{
    if (!writeTo(stdout, text.toUtf8()))
        throw InputError(Tr::tr("standard output cannot be written: %1").arg(lastCause()));
}

void printJson(const Json &json)
{
    printResult(QString::fromStdString(dumpJson(json, 2)) + u'\n');
}

void printWritten(const std::function<void(QIODevice &)> &write)
{
    // Half a file is of no use, so Ctrl-C may as well end the process here.
    platform::stopCatchingInterrupts();
    QFile output;
    if (output.open(stdout, QIODevice::WriteOnly))
        write(output);
    if (!output.flush() || output.error() != QFile::NoError)
        throw InputError(Tr::tr("standard output cannot be written: %1").arg(output.errorString()));
}

void printNote(const QString &line)
{
    writeTo(stderr, printable(line).toUtf8() + '\n');
}

ProgressBar::ProgressBar() : m_onTerminal(platform::isTerminal(stderr))
{
    m_sinceDrawn.start();
}

ProgressBar::~ProgressBar()
{
    erase();
}

bool ProgressBar::isDue() const
{
    return m_onTerminal && m_sinceDrawn.hasExpired(m_drawn ? 100 : 300);
}

void ProgressBar::draw(double fraction, const QString &text)
{
    constexpr int kWidth = 24;
    const QString bar = QString(qRound(std::clamp(fraction, 0.0, 1.0) * kWidth), u'#');
    writeTo(stderr,
            "\r[" + bar.leftJustified(kWidth, u'.').toUtf8() + "] " + text.toUtf8() + "\x1b[K");
    m_drawn = true;
    m_sinceDrawn.restart();
}

Progress ProgressBar::follower(const QString &text)
{
    return [this, text, &interrupted = platform::interruptFlag()](double fraction) {
        if (isDue())
            draw(fraction, text);
        return !interrupted;
    };
}

void ProgressBar::erase()
{
    if (std::exchange(m_drawn, false))
        writeTo(stderr, "\r\x1b[K");
}

} // namespace qs
