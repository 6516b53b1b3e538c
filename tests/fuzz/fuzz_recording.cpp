#include "csv_export.h"
#include "explain.h"
#include "fuzzing.h"
#include "har_export.h"
#include "picture.h"
#include "picture_file.h"
#include "recording.h"
#include "recording_blocks.h"
#include "summary_text.h"
#include "trace_export.h"

#include <QBuffer>
#include <QGuiApplication>

using namespace qs;

namespace {

// A recording that opens must also be fit for all that the window then does with it.
void showAndExport(const Recording &recording)
{
    const Trace &trace = *recording.trace;
    Tally tally(trace.roster());
    Ledger ledger;
    EventFan both({&tally, &ledger});
    trace.replay(both);
    summaryRows(tally.summary(recording.end));

    QBuffer file;
    file.open(QIODevice::WriteOnly);
    writeJobsCsv(file, ledger, trace.roster());
    writeAttemptsCsv(file, ledger, trace.roster());
    writeHar(file, ledger, trace.roster(), recording.end.at);
    writeTraceEvents(file, trace, recording.end.at);

    const Frame frame{trace.lastTime() / 2, {}, {.speed = 1}};
    for (std::size_t job = 0; job < std::min<std::size_t>(trace.roster().size(), 20); ++job)
        explainJob(trace, jobAt(job), frame.time);
    const View view = std::array{View::Stage, View::Waterfall, View::Charts}.at(trace.size() % 3);
    paintImage({480, 270}, Theme::light(), frame,
               [&](Canvas &canvas, QSizeF size, const Frame &at) {
                   paintPicture(canvas, size, view, {recording.trace, recording.end.at}, at);
               });
}

/// As far as it can be unpacked.
std::string contentsOf(QByteArray bytes)
{
    QBuffer file(&bytes);
    file.open(QIODevice::ReadOnly);
    std::string contents;
    try {
        for (BlockReader blocks(file); !blocks.atEnd();)
            contents += blocks.read(1);
    } catch (const InputError &) {
        contents += '\0';
    }
    return contents;
}

} // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    static const auto *const application = new QGuiApplication(*argc, *argv);
    return application == nullptr ? 1 : 0;
}

// Mostly it changes what is inside the blocks, since no other change gets past their checksums.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size,
                                               std::size_t room, unsigned seed)
{
    if (seed % 16 == 0)
        return LLVMFuzzerMutate(data, size, room);
    std::string contents =
        contentsOf({reinterpret_cast<const char *>(data), static_cast<qsizetype>(size)});
    const std::size_t before = contents.size();
    contents.resize(before + 48);
    contents.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t *>(contents.data()), before,
                                     contents.size()));

    QBuffer file;
    file.open(QIODevice::WriteOnly);
    BlockWriter blocks(file);
    blocks.write(contents);
    blocks.finish();
    return std::copy_n(file.data().begin(), std::min<std::size_t>(file.size(), room), data) - data;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    return test::fuzzFile(data, size,
                          [](const QString &path) { showAndExport(loadRecording(path)); });
}
