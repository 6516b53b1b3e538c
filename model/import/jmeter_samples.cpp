#include "jmeter_samples.h"

#include "tr.h"

namespace qs {

bool isTransactionTotal(const QString &message)
{
    return message.startsWith(QLatin1String("Number of samples in transaction"),
                              Qt::CaseInsensitive);
}

void skipTransactionTotal(Capture &capture)
{
    capture.skip(Tr::tr("Skipped as totals of transactions, not requests: %1."));
}

void skipTotalOfSubResults(Capture &capture)
{
    capture.skip(Tr::tr("Skipped as parent samples, whose sub-results are kept: %1."));
}

void noteJMeterStamps(Capture &capture)
{
    capture.note(Tr::tr("Read as JMeter results: timeStamp is taken as the start time, which is "
                        "JMeter's default."));
}

std::optional<std::size_t> SubResults::totalOf(const QString &thread, const Sample &sample)
{
    const Sample before = std::exchange(m_latest[thread], sample);
    // A sampler that only happens to be called so begins once the other has ended.
    const bool isInside = sample.elapsedMs <= before.elapsedMs
                          && sample.stampMs < before.stampMs + std::max(1.0, before.elapsedMs);
    return isInside && !before.label.isEmpty() && sample.label == before.label + QLatin1String("-0")
               ? std::optional(before.row)
               : std::nullopt;
}

} // namespace qs
