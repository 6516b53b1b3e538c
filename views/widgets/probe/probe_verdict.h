#pragma once

#include "controls.h"

namespace qs {

/// What the probe has to say: a heading, the details, its doubts, and what it rests on. It takes
/// the height that they need, up to a bound, and then scrolls.
class ProbeVerdict final : public QScrollArea
{
    Q_OBJECT

public:
    ProbeVerdict();

    void say(const QString &heading, const QStringList &details, const QStringList &doubts = {},
             const QString &basis = {});
    void complain(const QString &heading, const QString &detail);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {100, 44}; }

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    WrappedLabel *m_heading;
    WrappedLabel *m_detail;
    WrappedLabel *m_doubts;
    WrappedLabel *m_basis;
};

} // namespace qs
