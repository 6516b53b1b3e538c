#include "highlighter.h"

#include "input_error.h"
#include "runtime.h"

#include <QFile>
#include <QTextDocument>

namespace qs {

namespace {

/// Kept with its line, so that the colours move with it until the next answer.
struct LineSpans final : QTextBlockUserData
{
    explicit LineSpans(Json list) : spans(std::move(list)) {}
    Json spans;
};

QColor colourOfKind(const Json &kind, const Theme &theme)
{
    return kind == "keyword"   ? theme.flight.strong
           : kind == "string"  ? theme.ok.strong
           : kind == "number"  ? theme.backoff.strong
           : kind == "comment" ? theme.muted()
                               : theme.bystander.strong;
}

} // namespace

Highlighter::Highlighter(QTextDocument *document) : QSyntaxHighlighter(document)
{
    m_soon.setSingleShot(true);
    m_soon.setInterval(std::chrono::milliseconds(20));
    connect(&m_soon, &QTimer::timeout, this, &Highlighter::ask);
    connect(document, &QTextDocument::contentsChange, this, [this](int, int removed, int added) {
        if (removed + added > 0)
            m_soon.start();
    });
    connect(&m_pygments, &QProcess::readyReadStandardOutput, this, &Highlighter::takeAnswer);
}

Highlighter::~Highlighter()
{
    m_pygments.disconnect(this);
    m_pygments.kill();
    m_pygments.waitForFinished();
}

void Highlighter::setLanguage(Language language)
{
    if (std::exchange(m_language, language) != language) {
        if (m_asked)
            m_asked->clear();
        m_soon.start();
    }
}

void Highlighter::setTheme(const Theme &theme)
{
    if (std::exchange(m_theme, &theme) != &theme)
        rehighlight();
}

void Highlighter::ask()
{
    constexpr int kMaxTextLength = 50'000;
    if (m_asked || document()->characterCount() > kMaxTextLength)
        return;
    if (QFile script(QStringLiteral(":/runtime/highlight.py"));
        !std::exchange(m_wasStarted, true) && script.open(QIODevice::ReadOnly)) {
        try {
            m_pygments.setStandardErrorFile(QProcess::nullDevice());
            // Isolated, so that no file in the working folder is taken for a module.
            m_pygments.start(
                runtimeOf(Language::Python),
                {QStringLiteral("-IB"), QStringLiteral("-c"), QString::fromUtf8(script.readAll())});
        } catch (const InputError &) {
            return;
        }
    }
    if (m_pygments.state() == QProcess::NotRunning)
        return;
    m_asked = document()->toPlainText();
    const Json request = Json::array(
        {m_language == Language::Python ? "python" : "javascript", m_asked->toStdString()});
    m_pygments.write(QByteArray::fromStdString(dumpJson(request)) + '\n');
}

void Highlighter::takeAnswer()
{
    if (!m_pygments.canReadLine())
        return;
    const Json lines = Json::parse(m_pygments.readLine().toStdString(), nullptr, false);
    if (std::exchange(m_asked, std::nullopt) != document()->toPlainText() || !lines.is_array()) {
        m_soon.start();
        return;
    }
    QTextBlock block = document()->begin();
    for (auto line = lines.begin(); line != lines.end() && block.isValid();
         ++line, block = block.next()) {
        const auto *before = static_cast<const LineSpans *>(block.userData());
        if (before == nullptr || before->spans != *line) {
            block.setUserData(new LineSpans(*line));
            rehighlightBlock(block);
        }
    }
    m_soon.stop();
}

void Highlighter::highlightBlock(const QString & /*text*/)
{
    if (const auto *line = static_cast<const LineSpans *>(currentBlockUserData())) {
        for (const Json &span : line->spans)
            setFormat(span.at(0).get<int>(), span.at(1).get<int>(),
                      colourOfKind(span.at(2), *m_theme));
    }
}

} // namespace qs
