#include "code_edit.h"

#include "appearance.h"
#include "canvas.h"
#include "highlighter.h"
#include "tr.h"

#include <QPainter>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace qs {

namespace {

QString leadingSpaceOf(const QString &line)
{
    const auto text = std::ranges::find_if_not(line, [](QChar letter) { return letter.isSpace(); });
    return line.left(text - line.begin());
}

/// Stands for folded lines, above the text.
class FoldButton final : public QPushButton
{
public:
    explicit FoldButton(QWidget *editor) : QPushButton(editor)
    {
        setObjectName(QStringLiteral("codeFold"));
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::NoFocus); // The cursor keys open it too.
        hide();
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        Canvas canvas(painter, themeOf(palette()));
        const Theme &theme = canvas.theme;
        const double zoom = parentWidget()->font().pixelSize() / 14.0;
        const QRectF area = QRectF(rect()).adjusted(6, 3, -6, -1);
        canvas.box(area, 4, theme.waiting.wash);
        canvas.glyph(Glyph::ChevronRight, {area.left() + 14 * zoom, area.center().y()}, 3.5 * zoom,
                     theme.muted());
        canvas.text(area.adjusted(34 * zoom, 0, -6, 0), text(), {qRound(12 * zoom)}, theme.muted());
    }
};

} // namespace

QFont codeFont(int pixels)
{
    QFont font;
    font.setFamilies({QStringLiteral("DejaVu Sans Mono"), QStringLiteral("monospace")});
    font.setStyleHint(QFont::Monospace, QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    return font;
}

CodeEdit::CodeEdit()
    : m_highlighter(new Highlighter(document())), m_gutter(new QWidget(this)),
      m_fold(new FoldButton(this))
{
    setObjectName(QStringLiteral("codeText"));
    setAccessibleName(Tr::tr("Program"));
    setAccessibleDescription(Tr::tr("Tab indents, and Escape leaves the text."));
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(NoWrap);
    m_highlighter->setTheme(themeOf(palette()));
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEdit::fitGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(m_fold, &QPushButton::clicked, this, [this] {
        unfold();
        verticalScrollBar()->setValue(0);
    });
    const auto followCursor = [this] {
        m_keptInView.reset();
        if (!document()->findBlock(textCursor().selectionStart()).isVisible())
            unfold();
    };
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, followCursor);
    connect(this, &QPlainTextEdit::selectionChanged, this, followCursor);
    connect(document(), &QTextDocument::contentsChanged, this, [this] {
        if (m_foldedLines > 0
            && (document()->begin().isVisible() || blockCount() <= m_foldedLines
                || firstLines(m_foldedLines) != m_foldedText))
            unfold();
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this,
            [this] { m_keptInView.reset(); });
    followTypeSize(this, [this] { growType(0); });
}

void CodeEdit::setLanguage(Language language)
{
    m_language = language;
    m_highlighter->setLanguage(language);
}

void CodeEdit::replaceText(const QString &text)
{
    const int scrolled = verticalScrollBar()->value();
    QTextCursor cursor = textCursor();
    const int position = cursor.position();
    cursor.select(QTextCursor::Document);
    cursor.insertText(text);
    cursor.setPosition(std::min(position, document()->characterCount() - 1));
    setTextCursor(cursor);
    verticalScrollBar()->setValue(scrolled);
}

void CodeEdit::setLinesBefore(int lines)
{
    m_linesBefore = lines;
    fitGutter();
}

void CodeEdit::revealLine(int line)
{
    line -= m_linesBefore;
    if (line < 1 || line > blockCount())
        return;
    m_keptInView.reset();
    if (line <= m_foldedLines)
        unfold();
    line -= m_foldedLines;
    const int rows = viewport()->height() / fontMetrics().height();
    const int top = verticalScrollBar()->value();
    if (line <= top || line > top + rows - 1)
        verticalScrollBar()->setValue(line - rows / 2);
}

void CodeEdit::keepInView(int first, int last)
{
    first = std::clamp(first, m_foldedLines + 1, blockCount());
    setTextCursor(QTextCursor(document()->findBlockByNumber(first - 1)));
    m_keptInView = {first, std::max(first, last)};
    scrollToKeptLines();
}

// As little as it takes, since what stands above them tells what they work with.
void CodeEdit::scrollToKeptLines()
{
    if (!m_keptInView)
        return;
    constexpr int kLinesAround = 2;
    const auto [first, last] = *m_keptInView;
    const double lineHeight = blockBoundingRect(document()->findBlockByNumber(first - 1)).height();
    const auto rows = static_cast<int>((viewport()->height() - document()->documentMargin())
                                       / std::max(1.0, lineHeight));
    const int spare = std::max(0, rows - (last - first + 1));
    const int above = spare - std::min(kLinesAround, spare / 2);
    verticalScrollBar()->setValue(first - 1 - above - m_foldedLines);
}

bool CodeEdit::isInView(int line) const
{
    bool isWhole = false;
    visitLines([&](int each, const QRectF &area, double /*end*/) {
        isWhole |= each == line && area.bottom() <= viewport()->height();
    });
    return isWhole;
}

QString CodeEdit::firstLines(int count) const
{
    QString text;
    for (int line = 0; line < count; ++line)
        text += document()->findBlockByNumber(line).text() + u'\n';
    return text;
}

void CodeEdit::setFirstLinesVisible(int count, bool visible)
{
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        const bool shows = visible || block.blockNumber() >= count;
        block.setVisible(shows);
        block.setLineCount(shows ? 1 : 0);
    }
    auto *layout = static_cast<QPlainTextDocumentLayout *>(document()->documentLayout());
    emit layout->documentSizeChanged(layout->documentSize());
    layout->requestUpdate();
    m_fold->setVisible(!visible);
    fitGutter();
}

void CodeEdit::fold(int lines, const QString &caption)
{
    unfold();
    if (lines < 1 || lines >= blockCount())
        return;
    setTextCursor(QTextCursor(document()->findBlockByNumber(lines)));
    m_foldedLines = lines;
    m_foldedText = firstLines(lines);
    m_fold->setText(caption);
    setFirstLinesVisible(lines, false);
}

void CodeEdit::unfold()
{
    m_keptInView.reset();
    if (m_foldedLines == 0)
        return;
    const int scrolled = verticalScrollBar()->value();
    const int lines = std::exchange(m_foldedLines, 0);
    setFirstLinesVisible(lines, true);
    verticalScrollBar()->setValue(scrolled + lines);
    if (scrolled == 0)
        verticalScrollBar()->setValue(0);
}

double CodeEdit::zoom() const
{
    return font().pixelSize() / 14.0;
}

void CodeEdit::growType(int pixels)
{
    m_pixels = std::clamp(m_pixels + pixels, 10, 40);
    setFont(codeFont(qRound(m_pixels * typeZoom(*this))));
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(u' '));
    fitGutter();
}

void CodeEdit::fitGutter()
{
    const qsizetype digits =
        std::max<qsizetype>(2, QString::number(m_linesBefore + blockCount()).size());
    const int width = 20 + static_cast<int>(digits) * fontMetrics().horizontalAdvance(u'0');
    const int top = m_foldedLines > 0 ? fontMetrics().height() + 7 : 0;
    setViewportMargins(width, top, 0, 0);
    m_gutter->setGeometry(0, top, width, height() - top);
    m_fold->setGeometry(0, 0, width + viewport()->width(), top);
}

void CodeEdit::resizeEvent(QResizeEvent *event)
{
    QPlainTextEdit::resizeEvent(event);
    growType(0);
    scrollToKeptLines();
}

void CodeEdit::visitLines(const std::function<void(int, const QRectF &, double)> &visit) const
{
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        if (!block.isVisible())
            continue;
        const QRectF area = blockBoundingGeometry(block).translated(contentOffset());
        if (area.top() > viewport()->height())
            break;
        const QRectF text = block.layout()->lineAt(0).naturalTextRect();
        visit(m_linesBefore + block.blockNumber() + 1,
              QRectF(0, area.top(), viewport()->width(), text.height()),
              area.left() + text.right());
    }
}

void CodeEdit::paintGutter()
{
    QPainter painter(m_gutter);
    const Theme &theme = themeOf(palette());
    painter.setClipRect(0, 0, m_gutter->width(), viewport()->height());
    visitLines([&](int line, const QRectF &area, double end) {
        if (paintInGutter(painter, line, QRectF(0, area.top(), m_gutter->width(), area.height()),
                          area.right() - end))
            return;
        painter.setFont(font());
        painter.setPen(hasFocus() && line == m_linesBefore + textCursor().blockNumber() + 1
                           ? theme.text
                           : theme.muted());
        painter.drawText(QRectF(0, area.top(), m_gutter->width() - 8, area.height()),
                         Qt::AlignRight | Qt::AlignVCenter, QString::number(line));
    });
}

bool CodeEdit::eventFilter(QObject *watched, QEvent *event)
{
    if (watched == m_gutter && event->type() == QEvent::Paint)
        paintGutter();
    return QPlainTextEdit::eventFilter(watched, event);
}

bool CodeEdit::event(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        m_highlighter->setTheme(themeOf(palette()));
    if (event->type() == QEvent::ShortcutOverride) {
        const auto &key = *static_cast<QKeyEvent *>(event);
        if (actionFor(key) || key.key() == Qt::Key_PageUp || key.key() == Qt::Key_PageDown) {
            event->accept();
            return true;
        }
    }
    return QPlainTextEdit::event(event);
}

std::function<void()> CodeEdit::actionFor(const QKeyEvent &key)
{
    const Qt::KeyboardModifiers held = key.modifiers() & (Qt::ControlModifier | Qt::AltModifier);
    if (key.matches(QKeySequence::Save))
        return [this] { emit saveAsked(); };
    if (key.matches(QKeySequence::Open))
        return [this] { emit openAsked(); };
    if (key.matches(QKeySequence::Find))
        return [this] { emit findAsked(); };
    if (held == Qt::ControlModifier) {
        switch (key.key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal:
            return [this] { growType(2); };
        case Qt::Key_Minus:
            return [this] { growType(-2); };
        case Qt::Key_0:
            return [this] { growType(14 - m_pixels); };
        case Qt::Key_Y:
            return [this] { redo(); };
        case Qt::Key_Slash:
            return [this] { toggleComment(); };
        }
    }
    const QTextCursor cursor = textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    const bool isInIndent =
        !cursor.hasSelection() && before.endsWith(indent()) && before.trimmed().isEmpty();
    switch (held == Qt::NoModifier ? key.key() : 0) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return [this] { breakLine(); };
    case Qt::Key_Tab:
        return [this] {
            textCursor().hasSelection()
                ? changeLines([this](const QString &line) { return indent() + line; })
                : insertPlainText(indent());
        };
    case Qt::Key_Backtab:
        return [this] { unindent(); };
    case Qt::Key_Escape:
        return [this] { emit leaveAsked(); };
    case Qt::Key_Backspace:
    case Qt::Key_BraceRight:
        if (isInIndent) {
            return [this, typed = key.key() == Qt::Key_Backspace ? QString() : key.text()] {
                QTextCursor indented = textCursor();
                indented.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor,
                                      static_cast<int>(indent().size()));
                indented.insertText(typed);
            };
        }
    }
    return {};
}

void CodeEdit::keyPressEvent(QKeyEvent *event)
{
    m_keptInView.reset();
    // Qt's own keys pass over hidden lines.
    const bool goesUp = event->key() == Qt::Key_Up || event->key() == Qt::Key_PageUp
                        || (textCursor().atBlockStart()
                            && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Backspace));
    if (goesUp && textCursor().blockNumber() == m_foldedLines)
        unfold();
    const std::function<void()> action = actionFor(*event);
    action ? action() : QPlainTextEdit::keyPressEvent(event);
}

void CodeEdit::wheelEvent(QWheelEvent *event)
{
    m_keptInView.reset();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        growType(std::clamp(event->angleDelta().y(), -1, 1));
    else
        QPlainTextEdit::wheelEvent(event);
}

QString CodeEdit::indent() const
{
    return {m_language == Language::Python ? 4 : 2, u' '};
}

void CodeEdit::breakLine()
{
    static const QRegularExpression opens(QStringLiteral(R"(([:{(\[]|=>)\s*$)"));
    const QTextCursor cursor = textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    insertPlainText(u'\n' + leadingSpaceOf(before)
                    + (before.contains(opens) ? indent() : QString()));
    ensureCursorVisible();
}

void CodeEdit::changeLines(const std::function<QString(const QString &)> &change)
{
    QTextCursor cursor = textCursor();
    const QTextBlock first = document()->findBlock(cursor.selectionStart());
    const QTextBlock last =
        document()->findBlock(std::max(cursor.selectionStart(), cursor.selectionEnd() - 1));
    const int from = first.position();
    const bool hadSelection = cursor.hasSelection();
    QStringList lines;
    for (QTextBlock block = first; block != last.next(); block = block.next())
        lines << (block.text().isEmpty() ? QString() : change(block.text()));
    cursor.setPosition(from);
    cursor.setPosition(last.position() + last.length() - 1, QTextCursor::KeepAnchor);
    cursor.insertText(lines.join(u'\n'));
    if (hadSelection)
        cursor.setPosition(from, QTextCursor::KeepAnchor);
    setTextCursor(cursor);
}

void CodeEdit::unindent()
{
    changeLines([this](const QString &line) {
        return line.mid(
            line.startsWith(u'\t') ? 1 : std::min(indent().size(), leadingSpaceOf(line).size()));
    });
}

void CodeEdit::toggleComment()
{
    const QString mark =
        m_language == Language::Python ? QStringLiteral("#") : QStringLiteral("//");
    std::optional<bool> removes; // As the first line has it.
    changeLines([&](const QString &line) {
        const QString space = leadingSpaceOf(line);
        QString text = line.mid(space.size());
        removes = removes.value_or(text.startsWith(mark));
        if (!*removes)
            return QString(space + mark + u' ' + text);
        return QString(space
                       + text.mid(text.startsWith(mark + u' ') ? mark.size() + 1
                                  : text.startsWith(mark)      ? mark.size()
                                                               : 0));
    });
}

} // namespace qs
