#include "theme.h"

#include <QThreadStorage>

#include <map>

namespace qs {

const Theme &Theme::light()
{
    static const Theme theme{.ground = 0xF3F4F8,
                             .card = 0xFFFFFF,
                             .line = 0xDADEE7,
                             .text = 0x1B2230,
                             .onStrong = 0xFFFFFF,
                             .marker = 0xF2A900,
                             .waiting = {0x5B657A, 0xEDEFF4},
                             .flight = {0x6448CC, 0xEFECFC},
                             .ok = {0x08785C, 0xE3F4EE},
                             .failed = {0xBE2F30, 0xFDEBE8},
                             .backoff = {0x8C6600, 0xFCF2D2},
                             .bystander = {0x09609F, 0xE1F0FA}};
    return theme;
}

const Theme &Theme::dark()
{
    static const Theme theme{.ground = 0x11141B,
                             .card = 0x1B202B,
                             .line = 0x363E4F,
                             .text = 0xE9ECF3,
                             .onStrong = 0x11141B,
                             .marker = 0xFFC83D,
                             .waiting = {0x9AA3B5, 0x2A3140},
                             .flight = {0xAC96FF, 0x2D2950},
                             .ok = {0x45CFA6, 0x173730},
                             .failed = {0xFF9160, 0x43281D},
                             .backoff = {0xF0D060, 0x3A3219},
                             .bystander = {0x7CC4FF, 0x18334A}};
    return theme;
}

QColor Theme::tray() const
{
    return blend(card, ground, 0.7);
}

QFont themeFont(int pixels, QFont::Weight weight)
{
    // Matching a family to a font file is slow, and a copy of a QFont remembers the match.
    static QThreadStorage<std::map<std::pair<int, int>, QFont>> perThread;
    auto &fonts = perThread.localData();
    const auto [entry, isNew] = fonts.try_emplace({pixels, weight});
    QFont &font = entry->second;
    if (isNew) {
        font.setFamilies({QStringLiteral("Inter"), font.family()});
        font.setPixelSize(pixels);
        font.setWeight(weight);
        font.setHintingPreference(QFont::PreferVerticalHinting);
        font.setStyleStrategy(QFont::NoSubpixelAntialias);
    }
    return font;
}

QColor blend(const QColor &from, const QColor &to, double fraction)
{
    const auto mix = [fraction](int a, int b) { return qRound(a + (b - a) * fraction); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

} // namespace qs
