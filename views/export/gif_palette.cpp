#include "gif_palette.h"

#include <algorithm>

namespace qs {
namespace {

/// The 256th stands for "as in the frame before".
constexpr std::size_t kMaxColours = 255;

std::int64_t colourDistance(QRgb one, QRgb other)
{
    const std::int64_t red = qRed(one) - qRed(other);
    const std::int64_t green = qGreen(one) - qGreen(other);
    const std::int64_t blue = qBlue(one) - qBlue(other);
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

/// Calls visit(colour, length) for each stretch of equal pixels, of which a flat picture has few.
template <typename Visit>
void forEachStretch(const QImage &image, Visit visit)
{
    const auto *pixel = reinterpret_cast<const QRgb *>(image.constBits());
    const QRgb *const end = pixel + qsizetype{image.width()} * image.height();
    while (pixel != end) {
        const QRgb *const first = pixel;
        while (pixel != end && *pixel == *first)
            ++pixel;
        visit(*first, pixel - first);
    }
}

} // namespace

void countColours(const QImage &image, ColourCounts &counts)
{
    forEachStretch(image, [&](QRgb colour, std::ptrdiff_t length) { counts[colour] += length; });
}

GifPalette::GifPalette(const Theme &theme, ColourCounts seen)
{
    std::vector<QColor> exact{theme.card, theme.ground, theme.line, theme.text};
    for (const Hue &hue :
         {theme.waiting, theme.flight, theme.ok, theme.failed, theme.backoff, theme.bystander}) {
        exact.insert(exact.end(), {hue.strong, hue.wash});
        // For the edges of what shows only between the frames that were counted.
        for (int step = 1; step < 8; ++step)
            seen[blend(hue.wash, hue.strong, step / 8.0).rgb()] += 100;
    }

    struct Candidate
    {
        QRgb colour;
        std::int64_t pixels;
        std::int64_t error; ///< Of all its pixels, with the colours chosen so far.
    };
    std::vector<Candidate> candidates;
    candidates.reserve(seen.size());
    for (const auto &[colour, pixels] : seen)
        candidates.push_back({colour, pixels, INT64_MAX});
    std::ranges::sort(candidates, {}, &Candidate::colour);

    const auto choose = [&](QRgb colour) {
        m_colours.push_back(colour);
        for (Candidate &other : candidates)
            other.error =
                std::min(other.error, other.pixels * colourDistance(other.colour, colour));
    };
    for (const QColor &colour : exact)
        choose(colour.rgb());
    while (m_colours.size() < kMaxColours) {
        const Candidate worst = *std::ranges::max_element(candidates, {}, &Candidate::error);
        if (worst.error == 0)
            break;
        choose(worst.colour);
    }
}

std::vector<std::uint8_t> GifPalette::indexesOf(const QImage &image)
{
    std::vector<std::uint8_t> indexes(qsizetype{image.width()} * image.height());
    std::uint8_t *next = indexes.data();
    forEachStretch(image, [&](QRgb colour, std::ptrdiff_t length) {
        next = std::fill_n(next, length, nearest(colour));
    });
    return indexes;
}

std::uint8_t GifPalette::nearest(QRgb colour)
{
    const auto [entry, isNew] = m_nearest.try_emplace(colour);
    if (isNew) {
        const auto distance = [colour](QRgb other) { return colourDistance(colour, other); };
        entry->second = std::ranges::min_element(m_colours, {}, distance) - m_colours.begin();
    }
    return entry->second;
}

} // namespace qs
