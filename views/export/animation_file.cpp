#include "files.h"
#include "gif_palette.h"
#include "picture_file.h"

#include <cgif.h>

namespace qs {
namespace {

/// GIF's unit of time.
using Centiseconds = std::chrono::duration<int, std::centi>;

constexpr Centiseconds kFrameLength{4};
constexpr Centiseconds kGlideLength{25};
constexpr Centiseconds kLastFrameLength{200};
constexpr Centiseconds kLongestPlay{2000};
constexpr std::size_t kPaletteSamples = 12;

std::vector<Frame> framesUpTo(Time end)
{
    const Time step = std::max<Time>(kFrameLength, end / (kLongestPlay / kFrameLength));
    const Time glide = step * kGlideLength.count() / kFrameLength.count();
    std::vector<Frame> frames;
    for (Time played{}; frames.empty() || frames.back().overrun < glide; played += step) {
        Frame &frame = frames.emplace_back();
        frame.time = std::min(played, end);
        frame.glide = glide;
        frame.overrun = played - frame.time;
    }
    return frames;
}

/// Stores only what changes from frame to frame, and makes equal frames one longer one.
class GifEncoder
{
public:
    GifEncoder(QSize size, const std::vector<QRgb> &colours)
    {
        std::vector<std::uint8_t> table;
        for (const QRgb colour : colours) {
            for (const int channel : {qRed(colour), qGreen(colour), qBlue(colour)})
                table.push_back(channel);
        }
        CGIF_Config config{};
        config.pGlobalPalette = table.data();
        config.numGlobalPaletteEntries = colours.size();
        config.attrFlags = CGIF_ATTR_IS_ANIMATED;
        config.numLoops = CGIF_INFINITE_LOOP;
        config.width = size.width();
        config.height = size.height();
        config.pContext = &m_bytes;
        config.pWriteFn = [](void *bytes, const std::uint8_t *data, std::size_t count) {
            static_cast<std::string *>(bytes)->append(reinterpret_cast<const char *>(data), count);
            return 0;
        };
        m_gif.reset(cgif_newgif(&config));
        check(m_gif != nullptr);
    }

    void add(std::vector<std::uint8_t> pixels, Centiseconds length)
    {
        if (pixels != m_pixels) {
            encodeHeldFrame();
            m_pixels = std::move(pixels);
        }
        m_length += length;
    }

    std::string finish()
    {
        encodeHeldFrame();
        check(cgif_close(m_gif.release()) == CGIF_OK);
        return std::move(m_bytes);
    }

private:
    static void check(bool worked)
    {
        if (!worked)
            throw InputError(Tr::tr("the animation cannot be encoded as GIF"));
    }

    void encodeHeldFrame()
    {
        if (m_pixels.empty())
            return;
        CGIF_FrameConfig frame{};
        frame.pImageData = m_pixels.data();
        frame.delay = std::exchange(m_length, {}).count();
        frame.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
        check(cgif_addframe(m_gif.get(), &frame) == CGIF_OK);
    }

    std::string m_bytes; ///< Before `m_gif`, which writes to it as it closes.
    std::unique_ptr<CGIF, int (*)(CGIF *)> m_gif{nullptr, cgif_close};
    std::vector<std::uint8_t> m_pixels;
    Centiseconds m_length{};
};

} // namespace

void saveAnimation(const QString &path, QSize size, const Theme &theme, Time end,
                   const Paint &paint, const std::function<bool(double)> &progress)
{
    checkWritable(path);
    const std::vector<Frame> frames = framesUpTo(end);
    const auto pictures = static_cast<double>(kPaletteSamples + frames.size());
    int painted = 0;
    const auto goesOn = [&] { return !progress || progress(++painted / pictures); };

    ColourCounts seen;
    for (std::size_t sample = 0; sample < kPaletteSamples; ++sample) {
        const Frame &frame = frames[sample * (frames.size() - 1) / (kPaletteSamples - 1)];
        countColours(paintImage(size, theme, frame, paint), seen);
        if (!goesOn())
            return;
    }

    GifPalette palette(theme, std::move(seen));
    GifEncoder gif(size, palette.colours());
    for (const Frame &frame : frames) {
        gif.add(palette.indexesOf(paintImage(size, theme, frame, paint)),
                &frame == &frames.back() ? kLastFrameLength : kFrameLength);
        if (!goesOn())
            return;
    }
    saveFile(path, [&](QIODevice &file) { put(file, gif.finish()); });
}

} // namespace qs
