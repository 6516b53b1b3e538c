#pragma once

#include "controls.h"

namespace qs {

/// What the probe has to say: a heading, its reasons, and its doubts. It takes the height that they
/// need, up to a bound, and then scrolls.
class ProbeVerdict final : public QScrollArea
{
    Q_OBJECT

public:
    ProbeVerdict();

    void say(const QString &heading, const QStringList &details, const QStringList &doubts = {});
    void complain(const QString &heading, const QString &detail);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {100, 44}; }

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    WrappedLabel *m_heading;
    WrappedLabel *m_detail;
    WrappedLabel *m_doubts;
};

} // namespace qs
