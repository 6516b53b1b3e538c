#include "lesson_text.h"

#include "code_edit.h"
#include "code_text.h"

#include <QKeyEvent>
#include <QMimeData>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>
#include <QtMath>

namespace qs {
namespace {

/// Code is smaller than the prose, since its letters are wider.
void fitCodeType(QTextDocument &document, const QFont &font)
{
    QTextCharFormat smaller;
    smaller.setProperty(QTextFormat::FontPixelSize, font.pixelSize());
    std::vector<QTextCursor> spans;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            const QTextFragment fragment = part.fragment();
            if (!fragment.charFormat().hasProperty(QTextFormat::FontFamilies))
                continue;
            QTextCursor &span = spans.emplace_back(&document);
            span.setPosition(fragment.position());
            span.setPosition(fragment.position() + fragment.length(), QTextCursor::KeepAnchor);
        }
    }
    for (QTextCursor &span : spans)
        span.mergeCharFormat(smaller);
}

/// A line of a block that wraps goes on further in than it began, so the indentation still reads.
void hangWrappedCode(QTextDocument &document, const QFont &font)
{
    constexpr int kDeepest = 12;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        if (cursor.currentTable() == nullptr)
            continue;
        const QString line = block.text();
        const auto spaces =
            std::ranges::find_if_not(line, [](QChar each) { return each == u' '; }) - line.begin();
        const double hang = QFontMetricsF(font).horizontalAdvance(u' ')
                            * static_cast<double>(std::min<qsizetype>(spaces, kDeepest) + 4);
        QTextBlockFormat format;
        format.setLeftMargin(hang);
        format.setTextIndent(-hang);
        cursor.mergeBlockFormat(format);
    }
}

} // namespace

LessonText::LessonText(const QString &text, Type type)
{
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(0);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    setFont(themeFont(type.pixels, type.weight));
    m_source = text;
    typeset();
}

void LessonText::setSource(const QString &text)
{
    if (std::exchange(m_source, text) != text)
        typeset();
}

void LessonText::typeset()
{
    const QFont code = codeFont(qRound(font().pixelSize() * 0.87));
    document()->setDefaultFont(font());
    setHtml(textWithCode(m_source));
    fitCodeType(*document(), code);
    hangWrappedCode(*document(), code);
    m_measure.reset(document()->clone());

    // Without code a click leaves the focus on the stage, where Space plays and pauses.
    const bool hasCode = m_source.contains(u'`');
    setTextInteractionFlags(hasCode ? Qt::TextSelectableByMouse : Qt::NoTextInteraction);
    setFocusPolicy(hasCode ? Qt::ClickFocus : Qt::NoFocus);
    setContextMenuPolicy(hasCode ? Qt::DefaultContextMenu : Qt::NoContextMenu);
    viewport()->setCursor(hasCode ? Qt::IBeamCursor : Qt::ArrowCursor);
    updateGeometry();
}

int LessonText::heightForWidth(int width) const
{
    if (m_measure->textWidth() != width)
        m_measure->setTextWidth(width);
    return qCeil(m_measure->size().height());
}

QSize LessonText::sizeHint() const
{
    constexpr int kUsualWidth = 320;
    return {kUsualWidth, fontMetrics().height()};
}

bool LessonText::event(QEvent *event)
{
    const bool isHandled = QTextEdit::event(event);
    if (event->type() == QEvent::FontChange)
        typeset();
    return isHandled;
}

// It is the page that scrolls.
void LessonText::wheelEvent(QWheelEvent *event)
{
    event->ignore();
}

void LessonText::keyPressEvent(QKeyEvent *event)
{
    event->matches(QKeySequence::Copy) ? copy() : event->ignore();
}

QMimeData *LessonText::createMimeDataFromSelection() const
{
    static const QRegularExpression edgeOfBlock(QStringLiteral("[\\x{FDD0}\\x{FDD1}\\x{2029}]"));
    auto *copied = new QMimeData;
    copied->setText(textCursor()
                        .selectedText()
                        .replace(edgeOfBlock, QStringLiteral("\n"))
                        .replace(QChar::Nbsp, u' '));
    return copied;
}

} // namespace qs
