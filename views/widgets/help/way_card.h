#pragma once

#include "controls.h"
#include "thumbnail.h"

namespace qs {

/// A large button on Home, with a picture, a title and a sentence. It is as high as that wraps.
class WayCard final : public QPushButton
{
    Q_OBJECT

public:
    WayCard(const char *name, Emblem emblem, const QString &title, const QString &text);

    void describe(Emblem emblem, const QString &text);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Emblem m_emblem;
    QWidget *m_picture; ///< Only holds its place.
    WrappedLabel *m_text;
};

} // namespace qs
