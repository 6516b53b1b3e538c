#include "appearance.h"

#include "flat_style.h"
#include "view_state.h"

#include <QApplication>
#include <QProperty>
#include <QScreen>
#include <QToolTip>
#include <QWidget>

namespace qs {
namespace {

constexpr auto kUsualPixels = "usualPixels";

bool motionIsReduced = false;
QProperty<bool> &typeIsLarge()
{
    static QProperty<bool> large(false);
    return large;
}

class TypeFollower final : public QObject
{
public:
    TypeFollower(QObject *owner, const std::function<void()> &fit)
        : QObject(owner), m_notifier(typeIsLarge().addNotifier(fit))
    {}

private:
    QPropertyNotifier m_notifier;
};

QPalette paletteOf(const Theme &theme)
{
    QPalette palette(theme.card, theme.card);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, blend(theme.card, theme.muted(), 0.65));
    }
    palette.setColor(QPalette::Base, theme.card);
    palette.setColor(QPalette::AlternateBase, theme.ground);
    palette.setColor(QPalette::Mid, theme.line);
    palette.setColor(QPalette::PlaceholderText, theme.muted());
    palette.setColor(QPalette::Highlight, theme.flight.strong);
    palette.setColor(QPalette::HighlightedText, theme.onStrong);
    palette.setColor(QPalette::Link, theme.flight.strong);
    palette.setColor(QPalette::LinkVisited,
                     theme.ok.strong); // The palette has no role for good news.
    palette.setColor(QPalette::BrightText, theme.failed.strong);
    palette.setColor(QPalette::ToolTipBase, theme.text);
    palette.setColor(QPalette::ToolTipText, theme.card);
    return palette;
}

} // namespace

void applyScheme(Scheme scheme)
{
    // An empty palette overrides nothing, which uncovers the platform's.
    QApplication::setPalette(QPalette());
    if (qobject_cast<FlatStyle *>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new FlatStyle);
        QApplication::setFont(themeFont(13));
    }
    const QPalette platform = QApplication::palette();
    const Theme &theme = scheme == Scheme::Platform ? themeOf(platform)
                         : scheme == Scheme::Dark   ? Theme::dark()
                                                    : Theme::light();
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(paletteOf(theme));
}

const Theme &themeOf(const QPalette &palette)
{
    return palette.color(QPalette::Window).lightness() < 128 ? Theme::dark() : Theme::light();
}

void setReducedMotion(bool reduced)
{
    motionIsReduced = reduced;
}

void setLargeType(bool large)
{
    typeIsLarge() = large;
}

bool isTypeLarge()
{
    return typeIsLarge();
}

void followTypeSize(QObject *owner, const std::function<void()> &fit)
{
    new TypeFollower(owner, fit);
    fit();
}

double typeZoom(const QWidget &widget)
{
    return isTypeLarge() ? std::clamp(widget.screen()->size().height() / 680.0, 1.1, 3.0) : 1;
}

void zoomType(QWidget &widget)
{
    const double zoom = typeZoom(widget);
    QList<QWidget *> parts = widget.findChildren<QWidget *>();
    parts.removeIf([](const QWidget *part) { return !part->testAttribute(Qt::WA_SetFont); });
    for (QWidget *part : parts << &widget) {
        QFont font = part->font();
        if (!part->property(kUsualPixels).isValid())
            part->setProperty(kUsualPixels, font.pixelSize());
        font.setPixelSize(qRound(part->property(kUsualPixels).toInt() * zoom));
        part->setFont(font);
    }
}

void setUsualTypeSize(QWidget &widget, int pixels)
{
    widget.setProperty(kUsualPixels, pixels);
}

Frame frameOf(const ViewState &state)
{
    const Playhead &playhead = state.playhead();
    Frame frame{playhead.time(),
                state.selected(),
                motionIsReduced ? Motion() : playhead.motion(),
                isTypeLarge(),
                state.highlighted(),
                state.hidesServer() || state.source().scenario().hidesServer
                    || !state.source().capabilities().seesServer,
                state.opened()};
    frame.isPreview = state.runs().isPreview();
    return frame;
}

} // namespace qs
