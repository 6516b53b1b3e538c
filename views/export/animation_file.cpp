#include "files.h"
#include "gif_encoder.h"
#include "gif_palette.h"
#include "picture_file.h"

namespace qs {
namespace {

constexpr Centiseconds kFrameLength{4};
constexpr Centiseconds kLastFrameLength{100};
constexpr Centiseconds kMaxPlayTime{2000};
constexpr std::size_t kPaletteSamples = 12;

std::vector<Frame> framesUpTo(Time end)
{
    const Time step = std::max<Time>(kFrameLength, end / (kMaxPlayTime / kFrameLength));
    const double speed = toMs(step) / toMs(kFrameLength);
    std::vector<Frame> frames;
    for (Time played{}; frames.empty() || frames.back().motion.overrun < Motion::kMaxOverrun;
         played += step) {
        const Time time = std::min(played, end);
        frames.push_back(
            {.time = time,
             .motion = {.speed = speed, .overrun = fromMs(toMs(played - time) / speed)}});
    }
    return frames;
}

} // namespace

void saveAnimation(const QString &path, QSize size, const Theme &theme, Time end,
                   const Paint &paint, const Progress &progress)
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
