#pragma once

#include "theme.h"

#include <QImage>

#include <unordered_map>

namespace qs {

/// How many pixels have each colour.
using ColourCounts = std::unordered_map<QRgb, std::int64_t>;

void countColours(const QImage &image, ColourCounts &counts);

/// One set of colours for all frames, so that what stands still keeps its pixels. The theme's own
/// colours are exact, and nothing is dithered.
class GifPalette
{
public:
    GifPalette(const Theme &theme, ColourCounts seen);

    const std::vector<QRgb> &colours() const { return m_colours; }
    /// The index of the nearest colour, for each pixel of a 32-bit image.
    std::vector<std::uint8_t> indexesOf(const QImage &image);

private:
    std::uint8_t nearest(QRgb colour);

    std::vector<QRgb> m_colours;
    std::unordered_map<QRgb, std::uint8_t> m_nearest;
};

} // namespace qs
