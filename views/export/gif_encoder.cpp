#include "gif_encoder.h"

#include "input_error.h"

#include <QRect>

#include <gif_lib.h>

namespace qs {
namespace {

constexpr std::uint8_t kAsBefore = 255;

void checkGif(int result)
{
    if (result != GIF_OK)
        throw InputError(Tr::tr("the animation cannot be encoded as GIF"));
}

int appendGifBytes(GifFileType *gif, const GifByteType *bytes, int count)
{
    static_cast<std::string *>(gif->UserData)->append(bytes, bytes + count);
    return count;
}

void loopForever(GifFileType *gif)
{
    checkGif(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    checkGif(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    checkGif(EGifPutExtensionBlock(gif, 3, "\1\0\0"));
    checkGif(EGifPutExtensionTrailer(gif));
}

} // namespace

GifEncoder::GifEncoder(QSize size, const std::vector<QRgb> &colours)
    : m_size(size), m_gif(EGifOpen(&m_bytes, appendGifBytes, nullptr),
                          [](GifFileType *gif) { EGifCloseFile(gif, nullptr); }),
      m_shown(static_cast<std::size_t>(size.width()) * size.height(), kAsBefore)
{
    checkGif(m_gif ? GIF_OK : GIF_ERROR);
    std::array<GifColorType, 256> table{};
    std::ranges::transform(colours, table.begin(), [](QRgb colour) {
        return GifColorType{static_cast<GifByteType>(qRed(colour)),
                            static_cast<GifByteType>(qGreen(colour)),
                            static_cast<GifByteType>(qBlue(colour))};
    });
    const ColorMapObject map{table.size(), 8, false, table.data()};
    EGifSetGifVersion(m_gif.get(), true);
    checkGif(EGifPutScreenDesc(m_gif.get(), size.width(), size.height(), 8, 0, &map));
    loopForever(m_gif.get());
}

void GifEncoder::add(std::vector<std::uint8_t> pixels, Centiseconds length)
{
    if (pixels != m_held) {
        encodeHeldFrame();
        m_held = std::move(pixels);
    }
    m_length += length;
}

std::string GifEncoder::finish()
{
    encodeHeldFrame();
    m_gif.reset();
    return std::move(m_bytes);
}

void GifEncoder::encodeHeldFrame()
{
    if (m_held.empty())
        return;
    QRect changed;
    std::vector<std::uint8_t> news = std::exchange(m_shown, m_held);
    for (int at = 0; at < std::ssize(news); ++at) {
        news[at] = news[at] == m_held[at] ? kAsBefore : m_held[at];
        if (news[at] != kAsBefore)
            changed |= QRect(at % m_size.width(), at / m_size.width(), 1, 1);
    }

    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, std::exchange(m_length, {}).count(),
                                       kAsBefore};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    checkGif(
        EGifPutExtension(m_gif.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    checkGif(EGifPutImageDesc(m_gif.get(), changed.x(), changed.y(), changed.width(),
                              changed.height(), false, nullptr));
    for (int y = changed.top(); y <= changed.bottom(); ++y)
        checkGif(
            EGifPutLine(m_gif.get(), &news[y * m_size.width() + changed.x()], changed.width()));
}

} // namespace qs
