#pragma once

#include <QRgb>
#include <QSize>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

struct GifFileType;

namespace qs {

/// GIF's unit of time.
using Centiseconds = std::chrono::duration<int, std::centi>;

/// Stores only what changes from frame to frame, and makes equal frames one longer one.
class GifEncoder
{
public:
    /// At most 255 colours: the last index stands for "as in the frame before".
    GifEncoder(QSize size, const std::vector<QRgb> &colours);

    /// `pixels` are indexes of the colours, row by row.
    void add(std::vector<std::uint8_t> pixels, Centiseconds length);
    std::string finish();

private:
    void encodeHeldFrame();

    QSize m_size;
    std::string m_bytes; ///< Before `m_gif`, which writes to it as it closes.
    std::shared_ptr<GifFileType> m_gif;
    std::vector<std::uint8_t> m_shown;
    std::vector<std::uint8_t> m_held;
    Centiseconds m_length{};
};

} // namespace qs
