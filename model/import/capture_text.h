#pragma once

#include "import.h"
#include "text_pieces.h"

#include <memory>
#include <streambuf>

namespace qs {

class Capture;
class Gunzip;

struct ImportCancelled
{
};

/// A file as UTF-8, unpacked if need be, a piece at a time. Throws `ImportCancelled` when told to
/// stop.
class CaptureText final : public std::streambuf
{
public:
    CaptureText(QIODevice &device, Progress progress);
    ~CaptureText() override;

    /// What has been read and not yet taken, reading more if there is none. Empty at the end.
    std::string_view peek();
    std::string_view take();
    /// Of the rest, each line that is not blank. It names the line in any `InputError`.
    void forEachLine(const std::function<void(std::string_view)> &read);
    /// For the work that follows the reading, from 0 to 1.
    void reportLaterWork(double fraction) const;

protected:
    int_type underflow() override;

private:
    void report(double fraction) const;

    const QIODevice &m_device;
    std::unique_ptr<Gunzip> m_unpacked; ///< Null unless the file is packed.
    TextPieces m_pieces;
    QByteArray m_piece;
    Progress m_progress;
};

/// By the start of the file.
bool isAccessLog(const QString &head);
bool isJsonLog(const QString &head);

Capture readAccessLog(CaptureText &text, std::optional<double> unitMs);
Capture readJsonLog(CaptureText &text, std::optional<double> unitMs);
Capture readHar(CaptureText &text);
Capture readJMeterXml(CaptureText &text);
Capture readK6Lines(CaptureText &text);
Capture readTable(CaptureText &text);

/// Reads a file of any format, or standard input for `-`. `unitMs` is that of the durations in an
/// access log that does not name one.
Capture readCapture(const QString &path, const Progress &progress,
                    std::optional<double> unitMs = {});

} // namespace qs
